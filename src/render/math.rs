//! Formulas, and their spelling in text, TeX and MathML.

use std::iter::Peekable;
use std::str::Chars;

use html_escape::encode_text;

use super::document::harmless;

/// A space at which no line breaks.
pub(super) const TIE: &str = "\u{a0}";
/// In characters.
const LONGEST_BRACKET: usize = 16;

/// The symbols that TeX spells with a command.
const TEX_SYMBOLS: [(char, &str); 11] = [
    ('π', r"\pi"),
    ('≥', r"\ge"),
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
pub(crate) enum Math {
    Row(Vec<Math>),
    /// Digits, a point, and `…` where digits are left out.
    Number(String),
    Letter(char),
    Word(String),
    /// A name that the user chose.
    Name(String),
    /// No line breaks inside it.
    Unbroken(Box<Math>),
    /// Room for an answer, so many letters wide.
    Blank(usize),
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
    /// No line breaks inside `~{…}`.
    pub fn parse(source: &str) -> Self {
        row(&mut source.chars().peekable())
    }

    /// It is never read as markup.
    pub fn name(name: &str) -> Self {
        let is_number = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_digit());
        if is_number { Self::Number(name.to_owned()) } else { Self::Name(harmless(name)) }
    }

    /// Puts `value` wherever it has this letter.
    pub fn with(self, letter: char, value: &Self) -> Self {
        let both = |parts: Box<[Self; 2]>| Box::new(parts.map(|part| part.with(letter, value)));
        match self {
            Self::Letter(own) if own == letter => value.clone(),
            Self::Row(items) => {
                Self::Row(items.into_iter().map(|item| item.with(letter, value)).collect())
            }
            Self::Fraction(parts) => Self::Fraction(both(parts)),
            Self::Power(parts) => Self::Power(both(parts)),
            other => other,
        }
    }

    /// Whether it has a plus or a minus outside all fractions and brackets.
    pub fn is_sum(&self) -> bool {
        let Self::Row(items) = self else { return false };
        items.first() != Some(&Self::Symbol('('))
            && items.iter().any(|item| matches!(item, Self::Symbol('+' | '-')))
    }

    /// Whether some name in it has a character that is not `plain`.
    pub(super) fn has_name_beyond(&self, plain: fn(char) -> bool) -> bool {
        match self {
            Self::Name(name) => !name.chars().all(plain),
            Self::Row(items) => items.iter().any(|item| item.has_name_beyond(plain)),
            Self::Fraction(parts) | Self::Power(parts) => {
                parts.iter().any(|part| part.has_name_beyond(plain))
            }
            _ => false,
        }
    }

    /// Where no line may break, it has [`TIE`] for a space.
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
            Self::Name(name) => name.replace(' ', TIE),
            Self::Unbroken(inner) => inner.text().replace(' ', TIE),
            Self::Blank(letters) => "_".repeat(*letters),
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
            depth == 0 && " \u{a0}·/>".contains(symbol)
        }) || text.trim_start_matches('-').contains('-');
        if compound { format!("({text})") } else { text }
    }

    /// `name` spells a name.
    pub fn tex(&self, name: fn(&str) -> String) -> String {
        match self {
            Self::Name(own) => name(own),
            Self::Unbroken(inner) => format!("{{{}}}", inner.tex(name)),
            Self::Blank(letters) => format!(r"\underline{{\hspace{{{}em}}}}", letters / 2),
            Self::Row(items) => items
                .iter()
                .map(|item| item.tex(name))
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
            Self::Fraction(parts) => {
                format!(r"\frac{{{}}}{{{}}}", parts[0].tex(name), parts[1].tex(name))
            }
            Self::Binomial(parts) => {
                format!(r"\binom{{{}}}{{{}}}", parts[0].tex(name), parts[1].tex(name))
            }
            Self::Power(parts) => {
                format!("{}^{{{}}}", parts[0].tex(name).trim_end(), parts[1].tex(name))
            }
            Self::Index(parts) => {
                format!("{}_{{{}}}", parts[0].tex(name).trim_end(), parts[1].tex(name))
            }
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
            Self::Letter(letter) | Self::Symbol(letter @ 'π') => format!("<mi>{letter}</mi>"),
            Self::Symbol(symbol @ ('∞' | '⋯' | '⋮')) => format!("<mn>{symbol}</mn>"),
            Self::Name(name) => format!("<mtext>{}</mtext>", encode_text(name)),
            Self::Unbroken(inner) => inner.mathml(),
            Self::Blank(letters) => {
                format!(r#"<mspace width="{}em" height="1.4em"/>"#, letters / 2)
            }
            Self::Word(word) => format!("<mn>{word}</mn>"),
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

    /// The formula in pieces between which a line may break: after each `=`, `+` and the like, unless
    /// that is a sign or stands in a short bracket.
    pub fn pieces(&self) -> Vec<Self> {
        let Self::Row(items) = self else { return vec![self.clone()] };
        let (mut pieces, mut depth, mut start) = (Vec::new(), 0, 0);
        for (index, item) in items.iter().enumerate() {
            depth += i32::from(*item == Self::Symbol('(')) - i32::from(*item == Self::Symbol(')'));
            let is_long = || Self::Row(items[start..index].to_vec()).text().len() > LONGEST_BRACKET;
            if matches!(item, Self::Symbol('=' | '≈' | '≡' | '+' | '-' | ','))
                && items.get(index + 1) == Some(&Self::Space)
                && (depth == 0 || is_long())
            {
                pieces.push(Self::Row(items[start..=index].to_vec()));
                start = index + 1;
            }
        }
        pieces.push(Self::Row(items[start..].to_vec()));
        pieces
    }

    fn into_items(self) -> Vec<Self> {
        if let Self::Row(items) = self { items } else { vec![self] }
    }
}

/// A string is a formula of our own.
impl<T: AsRef<str>> From<T> for Math {
    fn from(source: T) -> Self {
        Self::parse(source.as_ref())
    }
}

impl<T: Into<Math>> std::ops::Add<T> for Math {
    type Output = Self;

    fn add(self, rest: T) -> Self {
        Self::Row([self.into_items(), rest.into().into_items()].concat())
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
        '~' => Math::Unbroken(Box::new(atom(source))),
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
