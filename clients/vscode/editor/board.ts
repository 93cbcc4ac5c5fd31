import { readFile } from 'node:fs/promises';
import * as vscode from 'vscode';
import type { Review } from '../../../shared/contracts/api/responses.ts';
import type { Issue } from '../../../shared/core/review/issue.ts';
import { printableLine } from '../../../shared/service/report/printable.ts';
import { openIssues } from '../../../shared/service/report/verdict.ts';
import { SIGNS } from '../../../shared/service/report/wording.ts';
import { fileInRepository } from '../placement/paths.ts';
import { splitLines } from '../placement/pattern.ts';
import { followEdits, type Pin, pinIssue, repin } from '../placement/pin.ts';
import { editorUri } from './choose.ts';

/** For a read-only page that shows an issue's excerpt, when its file is not in the working tree. */
export const EXCERPT_SCHEME = 'winnow-excerpt';

/** An open issue, at its place in the editor. */
export interface Mark {
  root: string;
  issue: Issue;
  uri: vscode.Uri;
  pin: Pin;
  /** The pin as text positions, without indentation. */
  range: vscode.Range;
}

export interface Shown {
  root: string;
  review: Review;
  server: string | null;
  marks: Mark[];
}

/** The latest review of each repository. Every view is drawn from this. */
export class Board implements vscode.Disposable, vscode.TextDocumentContentProvider {
  private readonly byRoot = new Map<string, Shown>();
  private byFile = new Map<string, Mark[]>();
  private readonly changes = new vscode.EventEmitter<vscode.Uri | undefined>();
  /** Gives the file whose marks moved, or nothing when the reviews themselves changed. */
  readonly onChange = this.changes.event;

  private readonly subscriptions = vscode.Disposable.from(
    this.changes,
    vscode.workspace.registerTextDocumentContentProvider(EXCERPT_SCHEME, this),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length === 0) return;
      this.move(document, ({ issue, pin }, lines) => followEdits(issue, pin, contentChanges, lines));
    }),
    // It may have changed on disk while it was closed.
    vscode.workspace.onDidOpenTextDocument((document) => {
      this.move(document, ({ issue, pin }, lines) => repin(issue, pin, lines));
    }),
  );

  /** Latest first. */
  all(): Shown[] {
    return [...this.byRoot.values()].reverse();
  }

  get(root: string): Shown | undefined {
    return this.byRoot.get(root);
  }

  marksIn(uri: vscode.Uri): Mark[] {
    return this.byFile.get(uri.toString()) ?? [];
  }

  async show(root: string, review: Review, server: string | null): Promise<void> {
    const issues = openIssues(review.result?.issues ?? []);
    const files = new Map<string, { uri: vscode.Uri; text: string } | undefined>();
    for (const path of new Set(issues.map(({ path }) => path))) files.set(path, await readWorkingFile(root, path));

    // Nothing is awaited from here on, so no keystroke can fall between reading a buffer and following it.
    const before = this.byRoot.get(root);
    const isSameRound = before?.review.id === review.id && before.review.iteration === review.iteration;
    const kept = new Map(isSameRound ? before.marks.map((mark) => [mark.issue.id, mark]) : []);
    const buffers = new Map(vscode.workspace.textDocuments.map((document) => [document.uri.toString(), document]));
    const marks = issues.map((issue): Mark => {
      const file = files.get(issue.path);
      const known = kept.get(issue.id);
      if (known || !file) return known ?? excerptMark(root, review, issue);
      const lines = splitLines(buffers.get(file.uri.toString())?.getText() ?? file.text);
      const pin = pinIssue(issue, lines);
      return { root, issue, uri: file.uri, pin, range: rangeOf(pin, lines) };
    });
    this.byRoot.delete(root);
    this.byRoot.set(root, { root, review, server, marks });
    this.reindex();
  }

  clear(root: string): void {
    if (this.byRoot.delete(root)) this.reindex();
  }

  setPin(document: vscode.TextDocument, moved: Mark, pin: Pin): void {
    this.move(document, (mark) => (mark === moved ? pin : mark.pin));
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    const [mark] = this.marksIn(uri);
    return mark ? excerptLines(mark.issue).join('\n') : 'This issue is no longer open.';
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private move(document: vscode.TextDocument, next: (mark: Mark, lines: string[]) => Pin): void {
    const marks = this.marksIn(document.uri);
    if (marks.length === 0 || document.uri.scheme === EXCERPT_SCHEME) return;
    const lines = splitLines(document.getText());
    for (const mark of marks) {
      mark.pin = next(mark, lines);
      mark.range = rangeOf(mark.pin, lines);
    }
    this.changes.fire(document.uri);
  }

  private reindex(): void {
    this.byFile = new Map();
    for (const mark of this.all().flatMap(({ marks }) => marks)) {
      this.byFile.set(mark.uri.toString(), [...this.marksIn(mark.uri), mark]);
    }
    this.changes.fire(undefined);
  }
}

async function readWorkingFile(root: string, path: string): Promise<{ uri: vscode.Uri; text: string } | undefined> {
  const file = await fileInRepository(root, path);
  const text = file && (await readFile(file, 'utf8').catch(() => undefined));
  return file && text !== undefined ? { uri: await editorUri(file), text } : undefined;
}

function excerptLines({ path, excerpt }: Issue): string[] {
  return [
    `# ${printableLine(path)} is not a file of the working tree. This is the part that was reviewed.`,
    ...excerpt.map(({ kind, text }) => SIGNS[kind] + text.replaceAll('\r', '')),
  ];
}

function excerptMark(root: string, review: Review, issue: Issue): Mark {
  const query = `${review.id}-${review.iteration}-${issue.id}`;
  const uri = vscode.Uri.from({ scheme: EXCERPT_SCHEME, path: `/${issue.path.replace(/^\/+/, '')}.diff`, query });
  const isMarked = issue.excerpt.map(({ marked }) => marked);
  const first = isMarked.indexOf(true);
  const pin: Pin = { start: first + 1, length: isMarked.lastIndexOf(true) - first + 1, state: 'intact', copies: 1 };
  return { root, issue, uri, pin, range: rangeOf(pin, excerptLines(issue)) };
}

function rangeOf({ start, length }: Pin, lines: string[]): vscode.Range {
  const last = start + Math.max(length, 1) - 1;
  return new vscode.Range(start, Math.max(0, lines[start]?.search(/\S/) ?? 0), last, lines[last]?.length ?? 0);
}
