//! One derivation, written three ways at once. The worksheet is only ever handed what is given and
//! what is asked, so no answer can reach it.

use std::fmt;
use std::str::FromStr;

use crate::render::Document;
use crate::render::document::Prose;
use crate::render::math::Math;
use crate::{Error, Result};

/// A part of a derivation. It reads and displays as its name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    /// The rules, or the source.
    Rules,
    /// The state diagram.
    Diagram,
    /// The first-step or the balance equations.
    Equations,
    /// Their solution, step by step, and the answer.
    Solution,
    /// The best option in each state.
    Choices,
    /// The values, put back into an equation.
    Check,
    /// Q, R and (I − Q)⁻¹.
    Matrices,
    /// The answer as a formula.
    Formula,
    /// The charts.
    Distribution,
    /// What floating point makes of it.
    Floats,
}

impl Section {
    /// Each of them.
    pub const ALL: [Self; 10] = [
        Self::Rules,
        Self::Diagram,
        Self::Equations,
        Self::Solution,
        Self::Choices,
        Self::Check,
        Self::Matrices,
        Self::Formula,
        Self::Distribution,
        Self::Floats,
    ];
}

impl fmt::Display for Section {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl FromStr for Section {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let named = Self::ALL
            .into_iter()
            .find(|section| section.to_string().eq_ignore_ascii_case(text.trim()));
        named.ok_or_else(|| {
            Error::invalid(
                text,
                "a section",
                format_args!("use {}", crate::report::words::listed(Self::ALL, "or", 10)),
            )
        })
    }
}

/// A derivation in three forms.
#[derive(Clone, Debug)]
pub struct Lesson {
    /// To be read.
    pub handout: Document,
    /// The same as questions, with room to work, and with no answer in it.
    pub worksheet: Document,
    /// The questions, each with its answer.
    pub key: Document,
}

impl Lesson {
    /// Several as numbered variants, each from a new page, under the title of the first.
    pub fn variants(mut lessons: Vec<Self>) -> Option<Self> {
        if lessons.len() <= 1 {
            return lessons.pop();
        }
        let joined = |form: fn(&Self) -> &Document| {
            let mut all = form(&lessons[0]).emptied();
            for (number, lesson) in (1..).zip(&lessons) {
                all.part(&format!("Variant {number}"));
                all.append(form(lesson));
            }
            all
        };
        Some(Self {
            handout: joined(|each| &each.handout),
            worksheet: joined(|each| &each.worksheet),
            key: joined(|each| &each.key),
        })
    }
}

pub(super) struct Sheet<'a> {
    lesson: Lesson,
    sections: &'a [Section],
    questions: usize,
    is_empty: bool,
}

/// Where a short answer goes.
pub(super) fn blank() -> Math {
    Math::Blank(16)
}

/// The same, in a table.
pub(super) fn blank_cell() -> Prose {
    Prose::math(Math::Blank(6))
}

fn written(write: impl FnOnce(&mut Document)) -> Document {
    let mut part = Document::default();
    write(&mut part);
    part
}

impl<'a> Sheet<'a> {
    pub fn new(title: &str, sections: &'a [Section]) -> Self {
        let mut worksheet = Document::titled(title);
        worksheet.plain(Prose::from("Name: ") + Math::Blank(32));
        let lesson = Lesson {
            handout: Document::titled(title),
            worksheet,
            key: Document::titled(&format!("{title} (answers)")),
        };
        Self { lesson, sections, questions: 0, is_empty: true }
    }

    pub fn has(&self, section: Section) -> bool {
        self.sections.is_empty() || self.sections.contains(&section)
    }

    fn forms(&mut self) -> [&mut Document; 3] {
        [&mut self.lesson.handout, &mut self.lesson.key, &mut self.lesson.worksheet]
    }

    /// It must give nothing away. A form that gets nothing under it drops it.
    pub fn heading(&mut self, heading: &str) {
        for form in self.forms() {
            form.close_section();
            form.heading(heading);
        }
    }

    fn add(&mut self, part: &Document, forms: usize) {
        self.forms().into_iter().take(forms).for_each(|form| form.append(part));
        self.is_empty = false;
    }

    /// What every form has.
    pub fn give(&mut self, write: impl FnOnce(&mut Document)) {
        self.add(&written(write), 3);
    }

    /// What the worksheet lacks.
    pub fn remark(&mut self, section: Section, write: impl FnOnce(&mut Document)) {
        if self.has(section) {
            self.add(&written(write), 2);
        }
    }

    /// The worksheet has the `blanks` in place of the `answer`.
    pub fn ask(
        &mut self,
        section: Section,
        question: Prose,
        blanks: impl FnOnce(&mut Document),
        answer: impl FnOnce(&mut Document),
    ) {
        if self.has(section) {
            self.questions += 1;
            self.lesson.key.question(self.questions, question.clone());
            self.lesson.worksheet.question(self.questions, question);
            blanks(&mut self.lesson.worksheet);
            self.remark(section, answer);
        }
    }

    /// The same, for a question of our own words that needs only so many `lines` of room.
    pub fn ask_freely(
        &mut self,
        section: Section,
        question: &str,
        lines: usize,
        answer: impl FnOnce(&mut Document),
    ) {
        self.ask(section, Prose::marked(question), |blanks| blanks.room(lines), answer);
    }

    pub fn finish(mut self) -> Result<Lesson> {
        self.forms().into_iter().for_each(Document::close_section);
        if self.is_empty {
            Err(Error::Conflict("none of the chosen sections applies to this subject"))
        } else {
            Ok(self.lesson)
        }
    }
}
