//! Graphs as people and programs write them.

use lastmove::Result;
use lastmove::games::geography::{Graph, GraphReader, ReadOptions, Repeats};
use lastmove::input::Lines;

use crate::common::{Random, seeded};
use crate::plain::random_graphs;

pub fn read_with(text: impl AsRef<[u8]>, options: ReadOptions) -> Vec<Result<Graph>> {
    GraphReader::new(Lines::new(text.as_ref(), "file"), options).collect()
}

/// Each graph as its edges with their labels, or the error in its place.
pub fn read(text: &str) -> Vec<String> {
    read_as(text, ReadOptions::default())
}

pub fn read_as(text: &str, options: ReadOptions) -> Vec<String> {
    let spell = |graph: Graph| {
        let edges: Vec<_> =
            graph.edges().map(|(a, b)| format!("{}-{}", graph.label(a), graph.label(b))).collect();
        edges.join(" ")
    };
    read_with(text, options)
        .into_iter()
        .map(|graph| graph.map_or_else(|error| error.to_string(), spell))
        .collect()
}

fn sorted_edges(graph: &Graph) -> Vec<(usize, usize)> {
    let mut edges: Vec<_> = graph
        .edges()
        .map(|(a, b)| if graph.is_directed() { (a, b) } else { (a.min(b), a.max(b)) })
        .collect();
    edges.sort_unstable();
    edges
}

#[test]
fn a_written_graph_reads_back() {
    let wide =
        [62, 63, 64, 258_047, 258_048].map(|n| Graph::undirected(n, [(0, n - 2), (5, 5)]).unwrap());
    for graph in random_graphs(6, 300).chain(wide) {
        let (back, mut expected) =
            (graph.to_string().parse::<Graph>().unwrap(), sorted_edges(&graph));
        if graph.is_directed() {
            expected.dedup();
        }
        assert_eq!(
            (back.vertex_count(), sorted_edges(&back)),
            (graph.vertex_count(), expected),
            "{graph}"
        );
    }
}

#[test]
fn a_large_graph_is_written_in_proportion_to_its_edges() {
    let path = Graph::undirected(4000, (1..4000).map(|vertex| (vertex - 1, vertex))).unwrap();
    assert!(path.to_string().len() < 3 * path.edge_count());
}

#[test]
fn an_edge_list_may_be_saved_in_many_ways() {
    for text in [
        "1 2\n2 3",
        "\u{feff}1\t2\r\n\r\n2\t3\r\n",
        "% remark\n# remark\n1,2\n2, 3,\n,,\n",
        "Source;Target;Weight\n1;2;0,5\n2;3;1",
        "id,to,from,kind\n7,2,1,road\n8,3,2,rail",
        "Roads of the north\n\nfrom to\n1 2\n2 3",
        "Roads report,,\n,,\nsource,target,weight\n1,2,5\n2,3,5",
        "\tsource\ttarget\n0\t1\t2\n1\t2\t3",
        "name\tfrom\tto\tkm\tnote\n\t1\t2\t5\nE6\t2\t3\t\tferry",
        "id\tname\tfrom\tto\tkm\n7\t\t1\t2\t5\n8\tE6\t2\t3\t9",
        "from\tto\n1\t\t2\n\t2\t3",
        "1,\t2\n2;\t3",
        "u v\n1 2 0.5\n2 3\t-1e3",
        "1 2 {'weight': 3, 'kind': 'road'}\n2 3 {}",
        "\"1\",\"2\"\n2 3 # the last",
    ] {
        assert_eq!(read(text), ["1-2 2-3"], "{text:?}");
    }
    assert_eq!(
        read("New York,Boston\n\"Boston\" \"Salem, MA\""),
        ["New York-Boston Boston-Salem, MA"]
    );
    assert_eq!(read("a b\nfrom to"), ["a-b from-to"]);
}

#[test]
fn numbers_come_in_order_and_names_as_they_appear() {
    let graph = read_with("b a\n1000000 b\n-3 20\nc 9", ReadOptions::default()).remove(0).unwrap();
    let labels: Vec<_> = (0..graph.vertex_count()).map(|vertex| graph.label(vertex)).collect();
    assert_eq!(labels, ["-3", "9", "20", "1000000", "b", "a", "c"]);
    let graph = read_with("u v\n10.0 9.0\n9.0 −1", ReadOptions::default()).remove(0).unwrap();
    assert_eq!([0, 1, 2].map(|vertex| graph.label(vertex)), ["−1", "9.0", "10.0"]);
    assert_eq!(read("1 01\n1.1 1.10"), ["1-01 1.1-1.10"]);
}

#[test]
fn a_list_of_graphs_may_have_a_title_a_header_and_quotes() {
    for text in [
        "A_\nBW",
        "Two small graphs\n\"A_\",\n# remark\nBW",
        "graph6\nA_\nBW",
        "n;graph;winners\n2;A_;NN\n3;BW;PPN",
    ] {
        assert_eq!(read(text), ["0-1", "0-2 1-2"], "{text:?}");
    }
    assert!(read(">>graph6<<").is_empty() && read("\n \n").is_empty());
}

#[test]
fn a_fault_is_named_with_its_line() {
    for (text, message) in [
        ("A_\nE?o", "line 2: the line is cut short"),
        ("A_\nBww", "line 2: the line is too long"),
        ("A_\n  B!", "line 2, column 4: '!' cannot occur in graph6"),
        ("A_\nBx", "line 2: the last character holds an edge"),
        ("~?", "line 1: the line ends before its number of vertices"),
        (":~~~~~~~~", "limit of 1,000,000"),
        (":An\n;An", "line 2: incremental sparse6"),
        ("1 2\n3\n", "line 2: `3` is a lone label"),
        ("a b\nNew York Boston", "line 2: the third field, `Boston`"),
        ("1,\n2,", "line 1: `1` is a lone label"),
        ("a,b\nb,c;d", "line 2: both ',' and ';'"),
        ("1,2.0\n2,3.0", "`2.0` and `2` may be one vertex or two"),
        ("1,2\n3,,4", "line 2: field 2 holds no label"),
        ("0 1 1 0\n1 0 0 1", "line 1: there are more than three fields"),
        ("%%MatrixMarket matrix coordinate\n3 3 2\n1 2\n2 3", "line 1: Matrix Market starts with"),
        (
            "1 2\n2 1\n2 3\n3 2",
            "`--directed` for two arcs, `--simple` for one edge, or `--multigraph`",
        ),
    ] {
        let found = read(text).pop().unwrap();
        assert!(found.contains(message), "{text:?}: {found}");
    }
}

#[test]
fn an_option_settles_a_mirrored_list() {
    let edges = |directed, repeats| {
        let mut options = ReadOptions::default();
        (options.directed, options.repeats) = (directed, repeats);
        read_with("1 2\n2 1\n2 3\n3 2", options).remove(0).unwrap().to_string()
    };
    assert_eq!(edges(true, None), "&BTO");
    assert_eq!(edges(false, Some(Repeats::Ignored)), "Bg");
    assert_eq!(read(&edges(false, Some(Repeats::Parallel))), ["0-1 0-1 1-2 1-2"]);
}

#[test]
fn damaged_files_are_read_or_refused_with_their_name() {
    const SAMPLES: [&str; 12] = [
        ">>graph6<<Bw\nE?ow\n~?@?",
        ":DAHCYg~\n:FaXJ\n&COhC",
        "source,target\n\"a b\",ø,1.5\n",
        "1 2 {'w': 1}\n2\t3 # x\n3;1",
        "A title\n\tfrom\tto\n0\t1.0\t−2\n\t3,\t4",
        "graph,winners\nBw,NNN\n",
        "c x\np edge 3 2\ne 1 2\ne 2 3",
        "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 2 1\n2 1 1",
        "Graph 1, order 2.\n0 : 1;\n1 : 0;\n\n0: ['é']",
        ",0,1\n0,1,1\n1,é,a\n2,0,1",
        "\"é1\" \"é2\"\n\"1\" 1 2\n(1, 2)\n1->0",
        "e = [{\"graph\":\"A_\"},\n{1: [0]}]",
    ];
    const BYTES: &[u8] = b"\n\r\t \"',;:&~?@#%{}[]()<>-=01a\xc3\xff";
    let (mut random, mut counts) = (Random::new(7), [0, 0]);
    for sample in SAMPLES.iter().cycle().take(seeded(20_000).cases as usize) {
        let mut bytes = sample.as_bytes().to_vec();
        for _ in 0..=random.below(5) {
            let (at, byte) = (
                random.below(bytes.len() as u64) as usize,
                BYTES[random.below(BYTES.len() as u64) as usize],
            );
            match random.below(3) {
                0 => bytes.insert(at, byte),
                1 => bytes[at] = byte,
                _ => _ = bytes.remove(at),
            }
        }
        for graph in read_with(&bytes, ReadOptions::default()) {
            counts[usize::from(graph.is_ok())] += 1;
            match graph {
                Ok(graph) => assert!(
                    graph.edges().all(|(a, b)| a.max(b) < graph.vertex_count()),
                    "{bytes:?}"
                ),
                Err(error) => assert!(error.to_string().starts_with("file"), "{bytes:?}: {error}"),
            }
        }
    }
    assert!(counts.iter().all(|&count| count > 100), "{counts:?}");
}
