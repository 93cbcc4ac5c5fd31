import type { FileDiff, Hunk } from '../diff/file-diff.ts';
import type { Finding } from '../review/issue.ts';
import type { FileClass, FileEntry } from '../review/result.ts';
import { maskHunks } from '../secrets/mask-hunks.ts';
import { maskingOrigins } from '../secrets/origins.ts';
import { matchGlobs } from '../settings/globs.ts';
import type { Settings } from '../settings/schema.ts';
import { compileWatchRules } from '../settings/watch-rules.ts';
import type { Snapshot } from '../snapshot/snapshot.ts';
import { findSuspectBinaries } from './binary.ts';
import { checkFile, linesOfHit, scanLines } from './checks.ts';
import { chunkHunks, countChanged } from './chunk.ts';
import { classify, criticalPaths, isMostlyTests, riskiestFirst } from './classify.ts';
import { dispose, disposeFormatted, type Facts } from './disposition.ts';
import { findGenerated } from './generated.ts';
import { findNewHosts } from './lock-hosts.ts';
import { MAX_UNIT_CHARS, type Piece, pieceSize } from './piece.ts';
import { remarksOn } from './remarks.ts';
import { examine } from './syntax/examine.ts';
import type { Answers } from './syntax/examine-file.ts';

export interface TriagedFile {
  /** The disposition `reviewed` here means that a model is to read it. */
  entry: FileEntry;
  /** Masked. Kept for every file that has a finding or pieces. */
  hunks: Hunk[];
  /** Empty unless it is to be read. */
  pieces: Piece[];
}

export interface Triage {
  /** Every file once, riskiest first. */
  files: TriagedFile[];
  findings: Finding[];
  notes: string[];
}

const LARGE_PIECE_CHARS = MAX_UNIT_CHARS / 2;

/** Tier 1: decides what becomes of each file, runs the checks, and cuts what a model is to read into pieces. */
export async function triage(input: {
  files: FileDiff[];
  snapshot: Snapshot | undefined;
  settings: Settings;
}): Promise<Triage> {
  const { files, snapshot, settings } = input;
  const rules = await compileWatchRules(settings.rules);
  const isCritical = criticalPaths(matchGlobs(settings.critical));
  const facts: Facts = {
    isCritical,
    generated: await findGenerated({ ...input, isCritical }),
    suspectBinaries: await findSuspectBinaries(files, snapshot),
  };
  const origins = maskingOrigins(files);
  const mostlyTests = isMostlyTests(files.filter((file) => !facts.generated.reasons.has(file)));

  const scans = files.map((file) => {
    const origin = origins.get(file.path);
    const { hunks, added, mayHideCode } = maskHunks(file, origin);
    const outcome = dispose(file, facts, { origin, mayHideCode });
    const hits = scanLines(file, added, rules);
    const flaggedLines = hits.flat().flatMap(linesOfHit);
    return { file, outcome, hunks, hits, flaggedLines, isRead: outcome.disposition === 'reviewed' };
  });
  const { answers, notes } = await examine(scans, snapshot);
  const newHosts = await findNewHosts(files, snapshot);

  const triaged = riskiestFirst(
    scans.map(({ file, hunks, hits, isRead, outcome: asText }) => {
      const { path, oldPath, additions, deletions } = file;
      const syntax = answers.get(file) ?? {};
      const isFormatted = isRead && syntax.difference === 'formatting';
      const outcome = isFormatted ? disposeFormatted(file) : asText;
      const isNoise = outcome.disposition === 'generated' || outcome.disposition === 'formatting';
      const fileClass = isNoise ? 'noise' : classify(file, { isCritical, mostlyTests }, syntax.difference);
      const entry: FileEntry = { path, oldPath, class: fileClass, additions, deletions, ...outcome };
      const real = isFormatted ? [] : hunks.filter((_, index) => !syntax.formattingHunks?.has(index));
      if (isRead && real.length < hunks.length) {
        entry.formattingLines = real.reduce((left, hunk) => left - countChanged(hunk), additions + deletions);
      }
      const findings = checkFile(file, hits, syntax, newHosts.get(file) ?? []);
      const pieces = outcome.disposition === 'reviewed' ? cutPieces({ ...file, hunks: real }, fileClass, syntax) : [];
      return { entry, hunks: findings.length + pieces.length > 0 ? hunks : [], pieces, findings };
    }),
  );
  return {
    files: triaged.map(({ entry, hunks, pieces }) => ({ entry, hunks, pieces })),
    findings: triaged.flatMap(({ findings }) => findings),
    notes: [...noteUnchecked([...facts.generated.reasons.keys()]), ...notes],
  };
}

function cutPieces(file: FileDiff, fileClass: FileClass, { boundaries, formattingHunks }: Answers): Piece[] {
  const { path, oldPath, status } = file;
  const remarks = [...remarksOn(file), ...(formattingHunks?.size ? ['hunks that only reformat are left out'] : [])];
  const chunks = chunkHunks(file, boundaries);
  return chunks.map((hunks, index) => ({
    path,
    oldPath,
    status,
    remarks: chunks.length > 1 ? [`part ${index + 1} of ${chunks.length}`, ...remarks] : remarks,
    hunks,
    alone: fileClass === 'critical' || chunks.length > 1 || pieceSize({ path, hunks }) > LARGE_PIECE_CHARS,
  }));
}

/** Any other file without readable lines is `unreviewed`, which already says so. */
function noteUnchecked(generated: FileDiff[]): string[] {
  const [first, ...others] = generated.filter(({ content }) => content === 'oversized' || content === 'undecodable');
  if (!first) return [];
  const names = others.length > 0 ? `${first.path} and ${others.length} more` : first.path;
  return [`The checks did not run on generated files that are too large or cannot be decoded: ${names}.`];
}
