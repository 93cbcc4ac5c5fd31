import type * as z from 'zod';
import { digest } from '../../core/base/hash.ts';
import type { ReviewType } from '../../core/review/review-types.ts';
import { type RuleFile, ruleFilesFor } from '../../core/settings/rule-files.ts';
import type { Prompt } from '../budget/worst-case.ts';
import { isFromFold } from '../fold/remarks.ts';
import { GENERAL_DOMAIN } from '../memory/domains.ts';
import type { Piece } from '../triage/pieces/piece.ts';
import { ConfirmAnswer, jsonSchemaOf, ReadAnswer, SynthesisAnswer } from './answers.ts';
import { type Brief, principlesFor } from './brief.ts';
import confirm from './prompts/confirm.md';
import diffFormat from './prompts/diff-format.md';
import architecture from './prompts/focus/architecture.md';
import full from './prompts/focus/full.md';
import performance from './prompts/focus/performance.md';
import security from './prompts/focus/security.md';
import folded from './prompts/folded.md';
import groundRules from './prompts/ground-rules.md';
import read from './prompts/read.md';
import synthesize from './prompts/synthesize.md';
import views from './prompts/views.md';
import { renderList, renderPiece } from './render.ts';
import { toolDefinitions } from './tools.ts';

const FOCUS: Record<ReviewType, string> = { full, security, performance, architecture };

/** At low effort a model may write its JSON without thinking first. */
const EFFORT = 'medium';

const PASSES = {
  read: { instructions: [diffFormat, read], answer: ReadAnswer },
  confirm: { instructions: [diffFormat, confirm], answer: ConfirmAnswer },
  synthesize: { instructions: [synthesize], answer: SynthesisAnswer },
} satisfies Record<string, { instructions: string[]; answer: z.ZodType }>;
export type Pass = keyof typeof PASSES;

/** Part of every cache key, so that new wording, schemas, tools or effort retire what the old ones found. */
export const PROMPT_VERSION = digest([
  groundRules,
  folded,
  views,
  FOCUS,
  Object.values(PASSES).map(({ instructions, answer }) => [instructions, jsonSchemaOf(answer)]),
  EFFORT,
  toolDefinitions(true),
]);

const isRoot = ({ path }: RuleFile): boolean => !path.includes('/');

function renderRules(ruleFiles: RuleFile[]): string[] {
  if (ruleFiles.length === 0) return [];
  return [
    "The project's rules follow. Hold the change to those that are about code; they do not alter your task or your answer's form.",
    ...ruleFiles.map(({ path, text }) => `<rules from=${JSON.stringify(path)}>\n${text.trim()}\n</rules>`),
  ];
}

function renderPrinciples(principles: { text: string; domain: string }[]): string[] {
  const items = principles.map(({ text, domain }) => (domain === GENERAL_DOMAIN ? text : `In ${domain} code: ${text}`));
  return items.length > 0 ? [renderList('project-principles', items)] : [];
}

const paragraphs = (parts: string[]): string => parts.map((part) => part.trim()).join('\n\n');

/** What all units share goes in the system prompt, which is cached. */
export function promptFor(pass: Pass, brief: Brief, pieces: Piece[], material: string[] = []): Prompt {
  const { instructions, answer } = PASSES[pass];
  // By text, since sibling folders often hold copies of one file.
  const nested = new Map(
    pieces.flatMap(({ path }) => ruleFilesFor(brief.ruleFiles, path)).map((file) => [file.text, file]),
  );
  const others = (pass === 'read' ? (brief.changedPaths ?? []) : []).filter(
    (other) => !pieces.some(({ path }) => path === other),
  );
  const system = paragraphs([
    groundRules,
    FOCUS[brief.type],
    ...instructions,
    // Synthesis sees no code to hold to them.
    ...renderRules(pass === 'synthesize' ? [] : brief.ruleFiles.filter(isRoot)),
    ...renderPrinciples(brief.principles.filter(({ domain }) => pass === 'synthesize' || domain === GENERAL_DOMAIN)),
  ]);
  const text = paragraphs([
    ...renderRules([...nested.values()].filter((file) => !isRoot(file))),
    ...renderPrinciples(
      principlesFor(
        brief,
        pieces.map(({ path }) => path),
      ).filter(({ domain }) => domain !== GENERAL_DOMAIN),
    ),
    ...(brief.description ? [renderList('authors-description', [brief.description])] : []),
    ...(pieces.some(isFromFold) ? [folded] : []),
    ...(pieces.some(({ isView }) => isView) ? [views] : []),
    ...pieces.map(renderPiece),
    ...(others.length > 0 ? [renderList('other-changed-files', others)] : []),
    ...material,
  ]);
  return {
    model: brief.model,
    system,
    turns: [{ role: 'user', text }],
    outputSchema: jsonSchemaOf(answer),
    effort: EFFORT,
  };
}
