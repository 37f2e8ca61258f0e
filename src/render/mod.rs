//! A document, and its markup in each format. Nothing here knows a game, and all escaping is here.

pub(crate) mod board;
pub(crate) mod chart;
pub(crate) mod diagram;
pub(crate) mod document;
mod excerpt;
mod html;
mod latex;
mod latex_text;
mod markdown;
pub(crate) mod math;
mod picture;
mod plot;
mod svg;
mod text;
mod tikz;

pub use document::Document;
pub use text::Screen;
pub(crate) use text::{Text, shorten_digits};

/// A format for a [`Document`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Markup {
    /// Text for a terminal or a pipe.
    Text(Screen),
    /// Markdown with `$…$` mathematics, as GitHub shows it.
    Markdown,
    /// A complete file for pdflatex.
    Latex,
    /// One file with MathML and inline SVG, which needs no script and no network.
    Html,
}

impl Document {
    /// The whole document in one format.
    pub fn render(&self, markup: Markup) -> String {
        match markup {
            Markup::Text(screen) => Text(self, screen).to_string(),
            Markup::Markdown => markdown::render(self),
            Markup::Latex => latex::render(self),
            Markup::Html => html::render(self),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_text_is_never_markup() {
        let mut document = Document::titled("T");
        document.plain(r"<b>*a*_b_ $x$ \input{c} 5% & #~^|");
        assert!(
            document
                .render(Markup::Html)
                .contains(r"<p>&lt;b&gt;*a*_b_ $x$ \input{c} 5% &amp; #~^|</p>")
        );
        assert!(
            document
                .render(Markup::Markdown)
                .contains(r"\<b\>\*a\*\_b\_ \$x\$ \\input{c} 5% \& \#\~^\|")
        );
        assert!(document.render(Markup::Latex).contains(
            r"\textless{}b\textgreater{}*a*\_b\_ \$x\$ \textbackslash{}input\{c\} 5\% \& \#\textasciitilde{}\textasciicircum{}\textbar{}"
        ));
    }
}
