//! Formulas, and their spelling in text, TeX and MathML.

use std::iter::Peekable;
use std::str::Chars;

use html_escape::encode_text;

/// The symbols that TeX spells with a command.
const TEX_SYMBOLS: [(char, &str); 9] = [
    ('·', r"\cdot"),
    ('×', r"\times"),
    ('≈', r"\approx"),
    ('≡', r"\equiv"),
    ('→', r"\to"),
    ('∑', r"\sum"),
    ('⋮', r"\vdots"),
    ('⋯', r"\cdots"),
    ('∞', r"\infty"),
];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Math {
    Row(Vec<Math>),
    /// Digits, a point, and `…` where digits are left out.
    Number(String),
    Letter(char),
    Word(String),
    Symbol(char),
    /// Only plain text shows it; the other formats space by their own rules.
    Space,
    Fraction(Box<[Math; 2]>),
    Binomial(Box<[Math; 2]>),
    Power(Box<[Math; 2]>),
    Index(Box<[Math; 2]>),
}

impl Math {
    /// Reads a formula as plain text would have it, with TeX's `\frac`, `\binom`, `^`, `_` and braces.
    pub fn parse(source: &str) -> Self {
        row(&mut source.chars().peekable())
    }

    pub fn text(&self) -> String {
        match self {
            Self::Row(items) => {
                let in_product = |index: usize| {
                    items[index.saturating_sub(1)..]
                        .iter()
                        .take(3)
                        .any(|item| *item == Self::Symbol('·'))
                };
                let spell = |(index, item): (usize, &Self)| match item {
                    Self::Fraction(_) if in_product(index) => format!("({})", item.text()),
                    _ => item.text(),
                };
                items.iter().enumerate().map(spell).collect()
            }
            Self::Number(text) | Self::Word(text) => text.clone(),
            Self::Letter(symbol) | Self::Symbol(symbol) => symbol.to_string(),
            Self::Space => " ".to_owned(),
            Self::Fraction(parts) => format!("{}/{}", parts[0].operand(), parts[1].operand()),
            Self::Binomial(parts) => format!("C({}, {})", parts[0].text(), parts[1].text()),
            Self::Power(parts) => format!("{}^{}", parts[0].text(), parts[1].operand()),
            Self::Index(parts) => format!("{}_{}", parts[0].text(), parts[1].operand()),
        }
    }

    /// The text, in brackets if it is more than one factor.
    fn operand(&self) -> String {
        let (text, mut depth) = (self.text(), 0);
        let compound = text.chars().any(|symbol| {
            depth += i32::from(symbol == '(') - i32::from(symbol == ')');
            depth == 0 && " ·/".contains(symbol)
        });
        if compound { format!("({text})") } else { text }
    }

    pub fn tex(&self) -> String {
        match self {
            Self::Row(items) => items
                .iter()
                .map(Self::tex)
                .collect::<String>()
                .replace("  ", " ")
                .trim_end()
                .to_owned(),
            Self::Number(digits) => digits.replace('…', r"{\ldots}"),
            Self::Letter(letter) => letter.to_string(),
            Self::Word(word) => format!(r"\mathrm{{{word}}}"),
            Self::Symbol(symbol) => TEX_SYMBOLS
                .iter()
                .find(|(known, _)| known == symbol)
                .map_or(symbol.to_string(), |(_, command)| format!("{command} ")),
            Self::Space => " ".to_owned(),
            Self::Fraction(parts) => format!(r"\frac{{{}}}{{{}}}", parts[0].tex(), parts[1].tex()),
            Self::Binomial(parts) => format!(r"\binom{{{}}}{{{}}}", parts[0].tex(), parts[1].tex()),
            Self::Power(parts) => format!("{}^{{{}}}", parts[0].tex().trim_end(), parts[1].tex()),
            Self::Index(parts) => format!("{}_{{{}}}", parts[0].tex().trim_end(), parts[1].tex()),
        }
    }

    pub fn mathml(&self) -> String {
        let pair = |tag: &str, parts: &[Self; 2]| {
            format!("<{tag}>{}{}</{tag}>", parts[0].mathml(), parts[1].mathml())
        };
        match self {
            Self::Row(items) => {
                format!("<mrow>{}</mrow>", items.iter().map(Self::mathml).collect::<String>())
            }
            Self::Number(digits) => format!("<mn>{digits}</mn>"),
            Self::Letter(letter) | Self::Symbol(letter @ ('∞' | '⋯' | '⋮')) => {
                format!("<mi>{letter}</mi>")
            }
            Self::Word(word) => format!("<mi>{word}</mi>"),
            Self::Symbol(bracket @ ('(' | ')' | '/')) => {
                format!(r#"<mo stretchy="false" lspace="0" rspace="0">{bracket}</mo>"#)
            }
            Self::Symbol('-') => "<mo>−</mo>".to_owned(),
            Self::Symbol(symbol) => format!("<mo>{}</mo>", encode_text(&symbol.to_string())),
            Self::Space => String::new(),
            Self::Fraction(parts) => pair("mfrac", parts),
            Self::Binomial(parts) => format!(
                r#"<mrow><mo>(</mo><mfrac linethickness="0">{}{}</mfrac><mo>)</mo></mrow>"#,
                parts[0].mathml(),
                parts[1].mathml()
            ),
            Self::Power(parts) => pair("msup", parts),
            Self::Index(parts) => {
                pair(if parts[0] == Self::Symbol('∑') { "munder" } else { "msub" }, parts)
            }
        }
    }

    /// The formula in pieces between which a line may break: after each `=`, `+` and the like that
    /// stands outside brackets.
    pub fn pieces(&self) -> Vec<Self> {
        let Self::Row(items) = self else { return vec![self.clone()] };
        let mut depth = 0;
        let pieces = items.split_inclusive(|item| {
            depth += i32::from(*item == Self::Symbol('(')) - i32::from(*item == Self::Symbol(')'));
            depth == 0 && matches!(item, Self::Symbol('=' | '≈' | '≡' | '+' | '-' | ','))
        });
        pieces.map(|piece| Self::Row(piece.to_vec())).collect()
    }
}

type Source<'a> = Peekable<Chars<'a>>;

/// Reads up to a closing brace, or to the end.
fn row(source: &mut Source) -> Math {
    let mut items = Vec::new();
    while source.peek().is_some() && source.next_if_eq(&'}').is_none() {
        let item = match source.next_if(|symbol| "^_".contains(*symbol)) {
            Some(mark) => {
                let parts = Box::new([items.pop().unwrap_or(Math::Space), atom(source)]);
                if mark == '^' { Math::Power(parts) } else { Math::Index(parts) }
            }
            None => atom(source),
        };
        items.push(item);
    }
    Math::Row(items)
}

fn atom(source: &mut Source) -> Math {
    let run = |source: &mut Source, first: char, belongs: fn(&char) -> bool| -> String {
        std::iter::once(first).chain(std::iter::from_fn(|| source.next_if(belongs))).collect()
    };
    match source.next().unwrap_or(' ') {
        ' ' => Math::Space,
        '{' => row(source),
        '*' => Math::Symbol('·'),
        '\\' => {
            let command = run(source, '\\', char::is_ascii_alphabetic);
            let parts = Box::new([atom(source), atom(source)]);
            if command == r"\binom" { Math::Binomial(parts) } else { Math::Fraction(parts) }
        }
        digit @ '0'..='9' => {
            Math::Number(run(source, digit, |next| next.is_ascii_digit() || ".…".contains(*next)))
        }
        letter if letter.is_ascii_alphabetic() => {
            match run(source, letter, char::is_ascii_alphabetic) {
                word if word.len() > 1 => Math::Word(word),
                _ => Math::Letter(letter),
            }
        }
        symbol => Math::Symbol(symbol),
    }
}
