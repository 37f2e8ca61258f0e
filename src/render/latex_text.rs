//! Plain text, made safe for LaTeX.

/// pdflatex has these with no package.
const KNOWN: &str =
    "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿĆćČčĎďĚěĞğİıŃńŇňŒœŘřŚśŞşŠšŤťŮůŹźŽž";
const PUNCTUATION: &str = "“”‘’–—";
const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻";

pub(super) fn escape(text: &str) -> String {
    let spell = |symbol| match symbol {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!(r"\{symbol}"),
        '\\' => r"\textbackslash{}".to_owned(),
        '~' => r"\textasciitilde{}".to_owned(),
        '^' => r"\textasciicircum{}".to_owned(),
        '<' => r"\textless{}".to_owned(),
        '>' => r"\textgreater{}".to_owned(),
        '|' => r"\textbar{}".to_owned(),
        '"' | '`' => code(&symbol.to_string()),
        _ if PUNCTUATION.contains(symbol) => symbol.to_string(),
        _ => beyond_ascii(symbol),
    };
    text.chars().map(spell).collect::<String>().replace("--", "-{}-")
}

/// In the typewriter font, which has all of ASCII.
pub(super) fn code(text: &str) -> String {
    let spell = |symbol| match symbol {
        '\'' => r"\symbol{13}".to_owned(),
        '`' => r"\symbol{18}".to_owned(),
        ' ' => r"\ ".to_owned(),
        '#' | '$' | '%' | '&' | '_' | '{' | '}' | '\\' | '~' | '^' => {
            format!(r"\symbol{{{}}}", u32::from(symbol))
        }
        _ => beyond_ascii(symbol),
    };
    format!(r"\texttt{{{}}}", text.chars().map(spell).collect::<String>())
}

/// A character that pdflatex cannot set is written as its number.
fn beyond_ascii(symbol: char) -> String {
    match (symbol, RAISED.chars().position(|raised| raised == symbol)) {
        _ if symbol.is_ascii() || KNOWN.contains(symbol) => symbol.to_string(),
        (_, Some(digit)) => format!(r"\ensuremath{{^{{{}}}}}", &"0123456789-"[digit..=digit]),
        ('→', _) => r"\ensuremath{\to}".to_owned(),
        ('×', _) => r"\ensuremath{\times}".to_owned(),
        ('−', _) => r"\ensuremath{-}".to_owned(),
        ('≈', _) => r"\ensuremath{\approx}".to_owned(),
        ('…', _) => r"\ldots{}".to_owned(),
        ('\u{a0}', _) => "~".to_owned(),
        _ => format!("{{[}}U+{:04X}]", u32::from(symbol)),
    }
}
