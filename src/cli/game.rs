//! The options that describe a dice game.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use exact_explorer::parse::{self, Size};
use exact_explorer::{GameRange, Jump, Overshoot, Pool, Preset, Rules};

use super::files::Source;
use super::{Failure, Result};

#[derive(Clone, Copy, ValueEnum)]
enum OvershootRule {
    Finish,
    Stay,
    Bounce,
}

/// To clap, a bare `Vec` would mean several values.
type Roll = Vec<i64>;

#[derive(Args)]
pub struct GameOptions {
    /// Dice and constants: 3d6, d4+d6-1, 2*(d4+1), 4d6dl1, d%, 4dF, d[1,1,2], d[1:0.06,2:0.94]
    #[arg(conflicts_with = "preset", help_heading = None)]
    pub pool: Option<Pool>,
    #[command(flatten)]
    pub rules: RuleOptions,
}

#[derive(Args)]
#[command(next_help_heading = "Game")]
pub struct RuleOptions {
    /// A known game in place of POOL: chutes-and-ladders or cherry-o
    #[arg(long, value_name = "NAME")]
    preset: Option<Preset>,
    /// Play ends once the total is greater than N: 500, 1e6, or a range such as 0..20
    #[arg(short, allow_hyphen_values = true, conflicts_with = "reach")]
    n: Option<Size>,
    /// Play ends on square N; the same as -n N-1
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    reach: Option<Size>,
    /// A roll that sends the total to 0, one face per die: 1,1,1 (repeatable)
    #[arg(long, value_name = "ROLL", value_parser = parse::roll, allow_hyphen_values = true)]
    reset: Vec<Roll>,
    /// Every roll with this sum resets (repeatable)
    #[arg(long, value_name = "T", value_parser = parse::integer, allow_negative_numbers = true)]
    reset_total: Vec<i64>,
    /// What a move past the last square does [default: finish]
    #[arg(long, value_name = "RULE")]
    overshoot: Option<OvershootRule>,
    /// Landing on FROM moves to TO at no cost (repeatable)
    #[arg(long, value_name = "FROM:TO", allow_hyphen_values = true)]
    jump: Vec<Jump>,
    /// A file of jumps, two squares a line (repeatable)
    #[arg(long, value_name = "FILE")]
    jumps: Vec<PathBuf>,
}

impl GameOptions {
    pub fn files(&self) -> &[PathBuf] {
        &self.rules.jumps
    }

    /// The pool, if nothing makes a game of it.
    pub fn lone_pool(&self) -> Option<&Pool> {
        self.pool.as_ref().filter(|_| self.rules.is_empty())
    }

    pub fn games(self, start: u64) -> Result<GameRange> {
        self.rules.games(self.pool, start)
    }
}

impl RuleOptions {
    pub fn is_empty(&self) -> bool {
        let has_goal = self.n.is_some() || self.reach.is_some() || self.preset.is_some();
        let rules = self.reset.len() + self.reset_total.len() + self.jump.len() + self.jumps.len();
        !has_goal && rules == 0 && self.overshoot.is_none()
    }

    pub fn games(self, pool: Option<Pool>, start: u64) -> Result<GameRange> {
        let mut rules = match (pool, self.preset) {
            (Some(pool), _) => Rules::new(pool),
            (None, Some(preset)) => preset.rules()?,
            (None, None) => {
                return Err(Failure::Refused(
                    "no game is given: name its dice, such as 3d6, or use --preset".to_owned(),
                ));
            }
        };
        rules = self.reset.into_iter().fold(rules, Rules::reset);
        rules = self.reset_total.into_iter().fold(rules, Rules::reset_total);
        rules = rules.jumps(self.jump).start(start);
        for path in &self.jumps {
            rules = rules.jump_file(Source::new(path).interpret(str::parse)?);
        }
        if let Some(rule) = self.overshoot {
            rules = rules.overshoot(match rule {
                OvershootRule::Finish => Overshoot::Finish,
                OvershootRule::Stay => Overshoot::Stay,
                OvershootRule::Bounce => Overshoot::Bounce,
            });
        }
        Ok(match (self.n, self.reach.or(self.preset.map(|preset| Size::One(preset.goal())))) {
            (Some(n), _) => rules.until_past_each(n.values())?,
            (None, Some(goal)) => rules.reach_each(goal.values())?,
            (None, None) => {
                return Err(Failure::Refused(
                    "no goal is given: add -n N to pass a total, or --reach N to reach a square"
                        .to_owned(),
                ));
            }
        })
    }
}
