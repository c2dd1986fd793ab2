//! Finds the paths that a file of Rust names, in `use` items and in code.

/// One path, with its braces multiplied out.
pub struct Import {
    pub line: usize,
    pub path: Vec<String>,
    /// Whether it began with `crate`, `super` or `self`. If so, `path` starts at the crate's root.
    pub is_from_root: bool,
}

pub struct Source {
    /// The path of the file's module.
    pub module: Vec<String>,
    pub imports: Vec<Import>,
    /// The names that the file declares or re-exports with `pub`.
    pub exports: Vec<String>,
}

/// The length of the comment, string or character at the start of `text`, if there is one.
fn literal_length(text: &str) -> Option<usize> {
    let through = |from: usize, end: &str| {
        text[from..].find(end).map_or(text.len(), |at| from + at + end.len())
    };
    let raw = text.strip_prefix("br").or(text.strip_prefix('r'));
    let hashes = raw.and_then(|rest| rest.split_once('"')).map(|(hashes, _)| hashes);
    if let Some(hashes) = hashes.filter(|hashes| hashes.bytes().all(|byte| byte == b'#')) {
        return Some(through(through(0, "\""), &format!("\"{hashes}")));
    }
    match text.as_bytes() {
        [b'/', b'/', ..] => Some(through(2, "\n")),
        [b'/', b'*', ..] => Some(through(2, "*/")),
        [b'\'', b'\\', ..] => Some(through(3, "'")),
        [b'\'', ..] if text.chars().nth(2) == Some('\'') => Some(through(1, "'")),
        [b'"', rest @ ..] => {
            let mut at = 0;
            while rest[at] != b'"' {
                at += 1 + usize::from(rest[at] == b'\\');
            }
            Some(at + 2)
        }
        _ => None,
    }
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The words and signs outside comments and literals, and the line of each.
fn tokens(mut text: &str) -> (Vec<&str>, Vec<usize>) {
    let (mut tokens, mut lines, mut line) = (Vec::new(), Vec::new(), 1);
    while let Some(first) = text.chars().next() {
        let literal = literal_length(text);
        let length = literal.unwrap_or_else(|| match first {
            ':' if text.starts_with("::") => 2,
            _ if is_in_word(first) => text.find(|c| !is_in_word(c)).unwrap_or(text.len()),
            _ => first.len_utf8(),
        });
        let token;
        (token, text) = text.split_at(length);
        if literal.is_none() && !first.is_whitespace() {
            tokens.push(token);
            lines.push(line);
        }
        line += token.matches('\n').count();
    }
    (tokens, lines)
}

/// Adds each path of the tree at the start of `tokens` to `found`, with the name that it binds.
/// Returns the tokens after the tree.
fn read_tree<'t, 'a>(
    mut tokens: &'t [&'a str],
    mut path: Vec<&'a str>,
    found: &mut Vec<(Vec<&'a str>, &'a str)>,
) -> &'t [&'a str] {
    loop {
        match tokens {
            ["{", ..] => {
                while let ["{" | ",", rest @ ..] = tokens {
                    tokens = match rest {
                        ["}", ..] => rest,
                        _ => read_tree(rest, path.clone(), found),
                    };
                }
                return &tokens[1..];
            }
            [word, "::", rest @ ..] if rest.first() != Some(&"<") => {
                path.push(word);
                tokens = rest;
            }
            [word, "as", name, rest @ ..] | [word @ name, rest @ ..] => {
                path.push(word);
                found.push((path, name));
                return rest;
            }
            [] => return tokens,
        }
    }
}

/// `path` from the root of the crate, if it is written in `module` and starts with a keyword.
fn from_root(path: &[&str], module: &[String]) -> Option<Vec<String>> {
    let mut whole = ["crate", "super", "self"].contains(&path[0]).then(|| module.to_vec())?;
    for &word in path {
        match word {
            "crate" => whole.clear(),
            "super" => _ = whole.pop(),
            "self" => {}
            _ => whole.push(word.to_owned()),
        }
    }
    Some(whole)
}

impl Source {
    /// Reads `text`, which is the file `name` of `src/`.
    pub fn read(name: &str, text: &str) -> Self {
        let words = name.trim_end_matches(".rs").split('/');
        let words = words.filter(|word| !["mod", "lib", "main"].contains(word));
        let mut module: Vec<String> = words.map(str::to_owned).collect();
        let (mut imports, mut exports) = (Vec::new(), Vec::new());
        // For each open brace, whether it opened a module.
        let mut braces = Vec::new();
        let (tokens, lines) = tokens(text);
        let mut at = 0;
        while at < tokens.len() {
            let (before, rest) = tokens.split_at(at);
            let is_outermost = braces.is_empty();
            let is_export = |keyword: &str| is_outermost && before.ends_with(&["pub", keyword]);
            match (before, rest) {
                ([.., "use"], _) | (_, [_, "::", ..]) if rest[0].starts_with(is_in_word) => {
                    let mut found = Vec::new();
                    let after = read_tree(rest, Vec::new(), &mut found);
                    for (written, name) in found {
                        exports.extend(is_export("use").then(|| name.to_owned()));
                        let whole = from_root(&written, &module);
                        let is_from_root = whole.is_some();
                        let path =
                            whole.unwrap_or(written.into_iter().map(str::to_owned).collect());
                        imports.push(Import { line: lines[at], path, is_from_root });
                    }
                    at = tokens.len() - after.len();
                    continue;
                }
                ([.., "mod", name], ["{", ..]) => {
                    module.push((*name).to_owned());
                    braces.push(true);
                }
                (_, ["{", ..]) => braces.push(false),
                (_, ["}", ..]) if braces.pop().unwrap() => _ = module.pop(),
                ([.., "fn" | "type" | "struct" | "enum" | "trait" | "const"], [name, ..]) => {
                    exports.extend(is_export(before[at - 1]).then(|| (*name).to_owned()));
                }
                _ => {}
            }
            at += 1;
        }
        Self { module, imports, exports }
    }
}
