//! The layouts of other programs: each is read rightly, or refused with its cause.

use lastmove::games::geography::{Format, ReadOptions, Repeats};

use crate::formats::{read, read_as, read_with};

const GENERAL: &str = "%%MatrixMarket matrix coordinate integer general\n% a note\n";

fn options(format: Option<Format>, directed: bool, repeats: Option<Repeats>) -> ReadOptions {
    let mut options = ReadOptions::default();
    (options.format, options.directed, options.repeats) = (format, directed, repeats);
    options
}

#[track_caller]
fn assert_refused(cases: &[(&str, &str)]) {
    for (text, message) in cases {
        let found = read(text);
        assert!(found.len() == 1 && found[0].contains(message), "{text:?}: {found:?}");
    }
}

#[test]
fn a_path_is_read_in_every_layout() {
    for text in [
        "1--2\n2-3",
        "1 <-> 2;\n2 -- 3;",
        "(1, 2, None),\n(2, 3, {'weight': 1})",
        "1 2 {'weight': 3}\n2 3 {'weight': 4}",
        "1 2 # note: a\n2 3 # note: b",
        ",0,1\n0,1,2\n1,2,3",
        "\"from\" \"to\" \"km\"\n\"1\" 1 2 5\n\"2\" 2 3 5",
        "weight,dst,src\n5,2,1\n5,3,2",
        "Source,Target,Type\n1,2,Undirected\nSource,Target,Type\n2,3,Undirected",
        "Roads from A to B\n1 2\n2 3",
        "#source #target\n#7 8\n1 2\n2 3",
        "1: [2]\n2: [1, 3]\n3: [2]",
        "Graph 1, order 3.\n1 : 2;\n2 : 1\n  3;\n3 : 2;",
        "c\np edge 3 2\nn 1 9\ne 1 2 5\ne 2 3 5",
        "p edge 3 2\ne 1 2\ne 2 1\ne 2 3\ne 3 2",
        "p tw 3 2\n1 2\n2 3",
        &format!("{}p col 3 2\ne 1 2\ne 2 3", "c a long story\n".repeat(40)),
        &format!("{GENERAL}3 3 5\n1 2 7\n2 1 7\n1 3 0\n2 3 1\n3 2 1"),
    ] {
        assert_eq!(read(text), ["1-2 2-3"], "{text:?}");
    }
    for text in ["('a', 'b')\n('b', 'c')", "Node A,Node B\na,b\nb,c", "x,y,weight\na,b,1\nb,c,2"] {
        assert_eq!(read(text), ["a-b b-c"], "{text:?}");
    }
}

#[test]
fn edges_that_only_resemble_another_layout_are_edges() {
    for (text, edges) in [
        ("a,b\nc,d\nd,e", "a-b c-d d-e"),
        ("v1 v2\nv3 v4\nv4 v5", "v1-v2 v3-v4 v4-v5"),
        ("u v\nv w", "u-v v-w"),
        ("source,a\na,sink", "source-a a-sink"),
        ("ann bo\ncy di\ndi ed", "ann-bo cy-di di-ed"),
        ("Bo,Cy\nCy,Di", "Bo-Cy Cy-Di"),
        ("graph tree\ntree forest", "graph-tree tree-forest"),
        ("12:30,13:45\n13:45,14:00", "12:30-13:45 13:45-14:00"),
        ("(0,0);(0,1)\n(0,1);(1,1)\n(1,1);(1,0)", "(0,0)-(0,1) (0,1)-(1,1) (1,1)-(1,0)"),
        ("1 2 5\n2 3 4\n3 4 2", "1-2 2-3 3-4"),
        ("from to\n1 2 5\n2 3 3\n3 4 1", "1-2 2-3 3-4"),
        ("0 1 1\n0 2 1\n0 3 2", "0-1 0-2 0-3"),
        ("3 2 7\n2 1 7\n1 3 7", "3-2 2-1 1-3"),
        ("source,target,x,y\np,q,1,2", "p-q"),
        ("source,sink\n1,2", "1-2"),
        ("1 2\n2 3\n3 1", "1-2 2-3 3-1"),
        ("CA,NV\nCO,UT\nCT,NY", "CA-NV CO-UT CT-NY"),
        ("v 1\nv 2\ne 1\ne 2", "v-1 v-2 e-1 e-2"),
        ("a 1 2\na 2 1\nb 1 1\nb 2 2", "a-1 a-2 b-1 b-2"),
        ("1,2\t2,3\n2,3\t3", "1,2-2,3 2,3-3"),
        ("\"1,2\" \"2,3\"\n\"2,3\" \"3,4\"", "1,2-2,3 2,3-3,4"),
        ("3 1\n3 2\n4 1\n4 2", "3-1 3-2 4-1 4-2"),
        ("1 0\n2 0\n3 0\n4 0", "1-0 2-0 3-0 4-0"),
        ("1 ann\n2 bo\n3 cy\n1 bo", "1-ann 2-bo 3-cy 1-bo"),
        ("% sym unweighted\n# Undirected graph\n1 2\n# directed\n2 3", "1-2 2-3"),
    ] {
        assert_eq!(read(text), [edges], "{text:?}");
    }
}

#[test]
fn lines_that_may_be_something_else_are_edges_only_on_request() {
    let cases = [
        ("4 5\n1 2\n2 3\n3 4\n4 5", "line 1: this line may be the counts"),
        ("3 3 2\n2 1 5\n3 2 5", "line 1: this line may be the sizes"),
        ("0,1\n21,22\n22,23", "line 1: this line may be the header that pandas"),
        ("0 1\n0 21 22\n1 22 23", "line 1: this line may be the header that pandas"),
        ("person,friend\nann,bo\nbo,cy", "line 1: these labels never come again"),
        ("u v\na b\nb c", "line 1: these labels never come again"),
        ("name age\nann 31\nbo 45", "line 1: these labels never come again"),
        ("0,21,22\n1,22,23", "line 1: the first field may number the rows"),
        ("0,0,1\n1,0,2\n2,2,3\n3,3,4", "line 1: the first field may number the rows"),
        ("from to\n1 3 4\n2 4 7", "line 2: the first field may number the rows"),
        ("1 to 2\n2 to 3", "line 1: one word stands in every line"),
        ("1 = 2", "line 1: `=` is no plain label"),
        ("1->2, 2->3", "line 1: `1->2` is no plain label"),
        ("1 2 3\n2 3\n3 4", "line 1: the third field may be a weight or a neighbour"),
        ("1 2 3\n2 1 3\n3 1 2", "line 1: the third field may be a weight or a neighbour"),
        ("nodes 3\n1 2\n2 3", "line 1: words among numbers"),
        ("source,target\n1,2\n2,NA", "line 3: among numbers, `NA`"),
        ("1,2\n#N/A,3", "line 2: among numbers, `#N/A`"),
        ("1 2\n2 3\n0 0", "line 3: this line may mark the end"),
        ("(1, 2)\t5\n(2, 3)\t6", "line 1: one field may be a whole edge"),
        ("0.1 0.2\n0.3 0.4\n0.5 0.6", "line 1: fractions that never come twice"),
        ("n,code\n3,Bw\n4,CV", "line 2: `Bw` may be a graph"),
        ("Bw,NNN\nCV,PPNN", "line 1: `Bw` may be a graph"),
        ("v 1\nv 2\nv 3\ne 1 2\ne 2 3", "line 4: the first word may say"),
        ("v 0 7\nv 1 7\ne 0 1", "line 3: the first word may say"),
        ("town 1\ntown 2\nroad 1 2", "line 3: the first word may say"),
        ("1,2 2,3\n2,3 3,4", "line 1: `2 2` is several numbers"),
        ("0 0;0 1\n0 1;1 1", "line 1: `0;0` is several numbers"),
        ("source target\n1,2 2,3", "line 2: `2 2` is several numbers"),
        ("3 2\n1 2\n2 3\n3 3\n1 2\n2 3\n3 1", "line 1: this line may be the counts of the first"),
        ("3 2\n0 1 5\n1 2 5\n2 1\n0 1 5\n0 0", "line 1: this line may be the counts of the first"),
        (
            "1 Alice\n2 Bobby\n3 Cyril\n\n1 2\n2 3",
            "line 1: the 3 lines from here on may be a table",
        ),
        ("ann,1\nbob,2\ncyd,3\nann,bob", "line 1: the 3 lines from here on may be a table"),
        (
            "% bip unweighted\n1 1\n1 2\n2 2",
            "line 1: this comment says that the graph is bipartite",
        ),
        ("1 2 3\n2 3 4\n3 4 5", "line 1: this may be an adjacency matrix"),
    ];
    assert_refused(&cases);
    for (text, _) in cases {
        let graph = read_with(text, options(Some(Format::EdgeList), false, None)).remove(0);
        assert!(graph.is_ok(), "{text:?}: {graph:?}");
    }
}

#[test]
fn a_table_that_lacks_a_column_is_no_edge_list() {
    assert_refused(&[
        ("source,weight\n1,2\n2,3", "line 1: this header does not name both ends"),
        ("vertices,edges\n3,3\n4,4", "line 1: this header does not name both ends"),
        ("Id,Label\n1,a\n2,b", "line 1: this header does not name both ends"),
        (",u\n0,21\n1,22", "line 1: this header does not name both ends"),
        ("from to\nNew York Boston", "line 2: 3 fields under a header of 2"),
        ("u v weight\n0 21 22 5\n1 22 23 5", "line 2: 4 fields under a header of 3"),
        ("# a note\ngraph6,vertices,edges,winners", "holds no graph"),
        ("% a note\n,,", "holds no graph"),
    ]);
}

#[test]
fn other_formats_are_refused_by_name() {
    assert_refused(&[
        ("// made by hand\nstrict digraph \"my graph\"\n{\na -> b\n}", "DOT"),
        ("<?xml version='1.0'?>\n<graphml>", "GraphML"),
        ("<?xml version='1.0'?>\n<gexf version=\"1.2\">", "GEXF"),
        ("graph [\n  node [\n    id 0", "GML"),
        ("*Vertices 2\n1 a\n2 b\n*Edges\n1 2", "Pajek"),
        ("1 First\n2 Second\n#\n1 2", "Trivial Graph Format"),
        ("{\"graph\": {}, \"nodes\": []}", "JSON"),
        ("{1: [2], 2: [1]}", "Python dictionary"),
        ("{1 <-> 2, 2 <-> 3}", "Mathematica"),
        ("[ [ 1, 2 ],\n  [ 2, 3 ] ]", "nested list"),
        (",a,b,c\na,0,1,0\nb,1,0,1\nc,0,1,0", "adjacency matrix"),
        ("0 2 0\n0 0 3\n4 0 0", "adjacency matrix"),
        (",a,b\na,0,1\nb,1,0", "adjacency matrix"),
        ("a b\na 2 5\nb 1 0", "adjacency matrix"),
        (",0,1\n0,0,1\n1,1,0", "adjacency matrix"),
        ("t # 0\nv 0 1\nv 1 1\ne 0 1 1", "gSpan"),
        ("p cnf 2 1\n1 2 0", "`cnf` holds no graph"),
        ("%%MatrixMarket matrix array real general\n1 1\n0", "`array`"),
    ]);
}

#[test]
fn declared_counts_are_checked() {
    assert_refused(&[
        ("p edge 4000000000 1\ne 1 2", "line 1: the graph has more vertices than the limit"),
        ("p edge 9 99999999999999999999", "line 1: the graph has more edges than the limit"),
        ("p edge 3 3\ne 1 2\ne 2 3", "line 1: this line declares 3 edges, but 2 follow"),
        ("p edge 3 1\ne 0 2", "line 2: there is no vertex 0"),
        ("p edge 3 2\ne 1 2\ne 1 2", "1 and 2 are joined twice"),
        (&format!("{GENERAL}2 2 1\n1 1 1\n2 2 1"), "line 3: this line declares 1 entries, but 2"),
        (&format!("{GENERAL}2 3 1\n1 3 1"), "line 3: a matrix of 2 rows and 3 columns"),
        (&format!("{GENERAL}2 2 1\n1 2"), "line 4: by the banner"),
        ("Graph 1, order 3.\n0 : 1;\n1 : 0;", "line 1: this line declares 3 vertices, but 2"),
        ("1: 2\n2: 1\n2: 3", "line 3: `2` has a list on line 2 already"),
    ]);
    let graph = read_with("p edge 4 1\ne 1 2", ReadOptions::default()).remove(0).unwrap();
    assert_eq!((graph.vertex_count(), graph.vertex("4")), (4, Some(3)));
}

#[test]
fn arcs_are_never_made_edges_without_a_flag() {
    for text in [
        "1 -> 2\n3 <- 2",
        "Source,Target,Type\n1,2,Directed\n2,3,Directed",
        "1: 2\n2: 3\n3:",
        "% asym unweighted\n% 2 3 3\n1 2\n2 3",
        "# Directed graph (each unordered pair of nodes is saved once): a.txt\n1\t2\n2\t3",
        "p sp 3 2\na 1 2 5\na 2 3 5",
        &format!("{GENERAL}3 3 2\n1 2 1\n2 3 1"),
    ] {
        assert_refused(&[(text, "`--directed` for arcs, or `--simple`")]);
        for (directed, repeats) in [(true, None), (false, Some(Repeats::Ignored))] {
            let options = options(None, directed, repeats);
            assert_eq!(read_as(text, options), ["1-2 2-3"], "{text:?}");
            assert_eq!(read_with(text, options).remove(0).unwrap().is_directed(), directed);
        }
    }
    assert!(
        read_as("1 -> 2\n2 -- 3", options(None, true, None))[0].contains("line 2: edges and arcs")
    );
}

#[test]
fn adjacency_lists_may_hold_many_graphs_and_lack_their_colons() {
    assert_eq!(read("1: 2\n2: 1\n\n1: 2\n2:\n\n1: 1 2 2\n2: 1 1")[2], "1-1 1-2 1-2");
    let networkx = options(Some(Format::AdjacencyList), false, Some(Repeats::Ignored));
    assert_eq!(read_as("# GMT\na b c\nb c\nc", networkx), ["a-b a-c b-c"]);
}

#[test]
fn a_label_is_one_vertex_however_its_accent_is_encoded() {
    let graph = read_with("a e\u{301}\ne\u{301} b", ReadOptions::default()).remove(0).unwrap();
    assert_eq!((graph.vertex("\u{e9}"), &*graph.label(1)), (Some(1), "e\u{301}"));
    assert_eq!(read("a e\u{301}\n\u{e9} b"), ["a-\u{e9} \u{e9}-b"]);
}

#[test]
fn a_long_part_of_vertices_does_not_hide_the_edges_below_it() {
    let part = |line: fn(u32) -> String| String::from_iter((1..=1500).map(line));
    assert_refused(&[
        (&(part(|n| format!("v {n}\n")) + "e 1 2"), "line 1501: the first word may say"),
        (&(part(|n| format!("{n} name{n}\n")) + "1 2"), "line 1: the 1500 lines from here on"),
    ]);
}
