/** What the page and its worker say to each other. */
import type { Model } from "./model";

export type View = "answer" | "derivation" | "audit";
export type Saved = "handout" | "worksheet" | "key" | "json";

export type Job =
  | { job: View | Saved | "pictures"; model: Model }
  | { job: "graph"; parameter: string; variants: [number, Model][] };

export interface Request {
  job: Job;
  seconds: number;
}

export interface Refusal {
  message: string;
  notes?: string[];
  /** In the source. Lines count from 1. */
  place?: { line: number; columns?: [number, number] } | null;
  isTooLarge?: boolean;
}

export type Outcome = { text: string } | { refusal: Refusal };

export interface Progress {
  stage: string;
  states: number;
}

/** A worker that `isSpent` has failed, or holds much memory that it cannot give back. */
export type Reply = { progress: Progress } | { outcome: Outcome; isSpent: boolean };
