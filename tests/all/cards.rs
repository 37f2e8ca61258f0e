//! The card game against minimax and plain binomials.

use exact_explorer::solve::cards::{self, Outcome};
use exact_explorer::{BigInt, BigUint, Deck, DeckRange};

use crate::support::{json, json_lines};

/// 1 if the leader wins, 0 for a draw, and −1 if the leader loses.
fn minimax(leader: &[u32], other: &[u32]) -> i32 {
    let without = |hand: &[u32], card: u32| {
        hand.iter().copied().filter(|&held| held != card).collect::<Vec<_>>()
    };
    let worth = |&lead: &u32| {
        let answers = other.iter().filter(|&&answer| answer > lead);
        answers
            .map(|&answer| -minimax(&without(other, answer), &without(leader, lead)))
            .min()
            .unwrap_or(1)
    };
    leader.iter().map(worth).max().unwrap_or(0)
}

#[test]
fn counts_and_deals_match_minimax() {
    for size in (2..=12).step_by(2) {
        let deck = Deck::new(size.into()).unwrap();
        let (deals, mut tally) = (cards::deals(deck).unwrap(), [0u32; 3]);
        for mask in (0..1u32 << size).filter(|mask| mask.count_ones() == size / 2) {
            let (first, second): (Vec<_>, Vec<_>) =
                (1..=size).partition(|card| mask >> (card - 1) & 1 == 1);
            let score = minimax(&first, &second);
            tally[(1 - score) as usize] += 1;

            let deal =
                deals.iter().find(|deal| deal.first == first && deal.second == second).unwrap();
            assert_eq!(
                deal.outcome,
                [Outcome::First, Outcome::Draw, Outcome::Second][(1 - score) as usize]
            );
            let (mut hands, mut score) = ([first, second], score);
            for turn in &deal.line {
                assert_eq!(minimax(&hands[0], &hands[1]), score, "{deal:?}");
                assert!(hands[0].contains(&turn.lead));
                match turn.answer {
                    Some(answer) => assert!(answer > turn.lead && hands[1].contains(&answer)),
                    None => assert!(score == 1 && hands[1].iter().all(|&card| card < turn.lead)),
                }
                hands.iter_mut().for_each(|hand| {
                    hand.retain(|&card| card != turn.lead && Some(card) != turn.answer)
                });
                hands.reverse();
                score = -score;
            }
        }
        let counts = cards::counts(deck);
        assert_eq!([counts.first, counts.draw, counts.second], tally.map(BigUint::from));
        assert_eq!(counts.total, deals.len().into());
    }
}

#[test]
fn the_binomials_are_those_of_pascals_triangle() {
    let mut triangle = vec![vec![BigUint::from(1u8)]];
    for n in 1..=200 {
        let above = |k: usize| triangle[n - 1].get(k).cloned().unwrap_or_default();
        triangle.push((0..=n).map(|k| above(k) + above(k.wrapping_sub(1))).collect());
    }
    for counts in cards::table(DeckRange::new(4..=200).unwrap()).unwrap() {
        let n = counts.deck.cards() as usize;
        assert_eq!(
            counts.binomials(),
            (triangle[n - 1][n / 2].clone(), triangle[n - 2][n / 2].clone())
        );
        assert_eq!(counts.total, triangle[n][n / 2]);
    }
}

/// The lead of the first player is OEIS A054108.
#[test]
fn large_decks_match_the_alternating_sum_of_central_binomials() {
    let (mut central, mut lead) = (BigInt::from(1), BigInt::from(0));
    for half in 1..=30_001u64 {
        lead = &central - lead;
        central = central * (4 * half - 2) / half;
        if [499, 500, 4097, 30_001].contains(&half) {
            let counts = cards::counts(Deck::new(2 * half).unwrap());
            assert_eq!(BigInt::from(&counts.first - &counts.second), lead);
            assert_eq!(BigInt::from(counts.first + counts.second + counts.draw), central);
        }
    }
}

#[test]
fn any_modulus_works_and_a_range_takes_its_even_values() {
    for (modulus, residue) in [("1", "0"), ("1000", "504"), ("1e30", "71117449614058504")] {
        assert_eq!(json(&format!("cards 60 --mod {modulus}"))["first"]["residue"], residue);
    }
    let sizes: Vec<_> =
        json_lines("cards 0..7").iter().map(|row| row["n"].as_u64().unwrap()).collect();
    assert_eq!(sizes, [2, 4, 6]);
}
