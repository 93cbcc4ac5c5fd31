import * as z from 'zod';
import type { Review } from '../../shared/contracts/api/responses.ts';
import { clip } from '../../shared/core/base/text.ts';
import type { FileEntry } from '../../shared/core/review/result.ts';
import { groupSkipped, type PathGroup } from '../../shared/service/report/coverage.ts';
import { signOffSections } from '../../shared/service/report/sign-off.ts';

const GROUPS = 8;
const EXAMPLES = 3;
export const LONGEST_PATH = 300;

const FileGroup = z.object({ files: z.string(), examples: z.array(z.string()) });

export const SkippedGroups = z.array(FileGroup).describe('The files that no model reads, by reason');

export const SignOffGroups = z
  .array(z.object({ status: z.string(), waiting: z.boolean(), ...FileGroup.shape }))
  .describe('The files that only a person can pass');

/** The same size for any number of files. */
export function skippedGroups(files: FileEntry[]): z.infer<typeof SkippedGroups> {
  return groupSkipped(files, EXAMPLES).slice(0, GROUPS).map(fileGroup);
}

export function signOffGroups(files: FileEntry[], review: Review): z.infer<typeof SignOffGroups> {
  return signOffSections(files, EXAMPLES, review)
    .flatMap(({ title, waiting, groups }) => groups.map((group) => ({ status: title, waiting, ...fileGroup(group) })))
    .slice(0, GROUPS);
}

function fileGroup({ label, paths }: PathGroup): z.infer<typeof FileGroup> {
  return { files: clip(label, 200), examples: paths.map((path) => clip(path, LONGEST_PATH)) };
}

export function describeSignOffs(groups: z.infer<typeof SignOffGroups>): string[] {
  return groups.map(({ status, files, examples }) => `${status}: ${files}, such as ${JSON.stringify(examples[0])}`);
}

export function describeSkipped(groups: z.infer<typeof SkippedGroups>): string[] {
  return groups.map(({ files, examples }) => `Not read: ${files}, such as ${JSON.stringify(examples[0])}`);
}
