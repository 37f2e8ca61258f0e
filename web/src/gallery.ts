import bestPlay from "../../examples/games/best_play.py";
import bold from "../../examples/games/bold.prism";
import craps from "../../examples/games/craps.py";
import drunkard from "../../examples/games/drunkard.csv";
import floats from "../../examples/games/floats.py";
import monty from "../../examples/games/monty_script.py";
import penney from "../../examples/games/penney.py";
import ruin from "../../examples/games/ruin.py";
import chutes from "../../src/model/dice/presets/chutes-and-ladders.csv";
import type { Model } from "./model";

export interface Entry {
  /** Drafts are stored under it, so it never changes. */
  id: string;
  title: string;
  model: Model;
  opensOn?: "audit";
}

function python(source: string, question: string): Model {
  return { kind: "python", source, question };
}

export const GALLERY: [Entry, ...Entry[]] = [
  {
    id: "dice",
    title: "Dice with a reset",
    model: {
      kind: "dice",
      pool: "3d2",
      resets: "1,1,1",
      ending: "pass",
      question: "12",
      source: "",
    },
  },
  { id: "cards", title: "The card game", model: { kind: "cards", question: "60", source: "" } },
  {
    id: "board",
    title: "Chutes and Ladders",
    model: {
      kind: "dice",
      pool: "d6",
      resets: "",
      ending: "stay",
      question: "100",
      source: chutes,
    },
  },
  { id: "craps", title: "Craps", model: python(craps, "play()") },
  { id: "ruin", title: "The gambler's ruin", model: python(ruin, "play(3, 8, 0.4)") },
  { id: "penney", title: "Penney's game", model: python(penney, 'race("HHT", "THH")') },
  { id: "best", title: "Best play", model: python(bestPlay, "reroll(2)") },
  { id: "script", title: "Monty Hall, as a whole script", model: python(monty, "") },
  {
    id: "chain",
    title: "A chain: the drunkard",
    model: { kind: "chain", source: drunkard, question: "2" },
  },
  {
    id: "prism",
    title: "A PRISM model: bold play",
    model: { kind: "prism", source: bold, question: "Pmax=? [F purse=GOAL]" },
  },
  { id: "floats", title: "A float audit", model: python(floats, "thirds(30)"), opensOn: "audit" },
];
