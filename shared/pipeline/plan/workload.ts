import type { Price } from '../budget/prices.ts';
import { byteSize, CHARS_PER_TOKEN, type Prompt } from '../budget/worst-case.ts';
import type { Brief } from '../reviewer/brief.ts';
import { promptFor } from '../reviewer/prompts.ts';
import { toolDefinitions } from '../reviewer/tools.ts';
import { type Piece, totalSize } from '../triage/pieces/piece.ts';
import { chanceOfSuspicion, type PromptSize } from './assumed-calls.ts';
import type { Calibration } from './calibration.ts';

/** A plan reduced to the sizes that decide its cost and time. */
export interface Workload {
  price: Price;
  parallel: number;
  units: UnitLoad[];
  /** Null if no such call is made. */
  synthesis: PromptSize | null;
  calibration: Calibration;
}

export interface UnitLoad {
  pieces: number;
  /** Null if an earlier iteration has paid for the reading. */
  reading: PromptSize | null;
  checking: PromptSize;
  /** That there is something to check. */
  chance: number;
}

/** A check is shown the suspect file, and about this much of the code around it. */
const SURROUNDING_TOKENS = 2000;
/** Synthesis is shown a line or two about each file, up to a limit. */
const SUMMARY_TOKENS = { each: 60, most: 8000 };

const tokensOf = (bytes: number): number => Math.ceil(bytes / CHARS_PER_TOKEN);

function sizeOf({ system, outputSchema, tools, turns }: Prompt): PromptSize {
  return { shared: tokensOf(byteSize([system, outputSchema, tools])), own: tokensOf(byteSize(turns)) };
}

export function unitLoad(brief: Brief, pieces: Piece[]): UnitLoad {
  const toRead = pieces.filter(({ reading }) => !reading);
  const check = sizeOf({ ...promptFor('confirm', brief, []), tools: toolDefinitions(brief.hasSnapshot) });
  return {
    pieces: pieces.length,
    reading: toRead.length > 0 ? sizeOf(promptFor('read', brief, toRead)) : null,
    checking: { ...check, own: check.own + tokensOf(totalSize(pieces) / pieces.length) + SURROUNDING_TOKENS },
    chance: pieces.some(({ candidates }) => candidates?.length) ? 1 : chanceOfSuspicion(totalSize(toRead)),
  };
}

export function synthesisLoad(brief: Brief, files: number): PromptSize {
  const { shared, own } = sizeOf(promptFor('synthesize', brief, []));
  return { shared, own: own + Math.min(files * SUMMARY_TOKENS.each, SUMMARY_TOKENS.most) };
}

/** Some of a unit's pieces, taken to be of its average size. */
export function partOf(unit: UnitLoad, pieces: number): UnitLoad {
  const share = pieces / unit.pieces;
  const reading = unit.reading && { ...unit.reading, own: Math.ceil(unit.reading.own * share) };
  const chance = Math.max(1 - (1 - unit.chance) ** share, chanceOfSuspicion(1));
  return { ...unit, pieces, reading, chance };
}
