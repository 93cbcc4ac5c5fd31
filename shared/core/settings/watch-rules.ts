import { messageOf, WinnowError } from '../base/errors.ts';
import type { WatchRule } from '../review/rules.ts';
import { matchGlobs, type PathTest } from './globs.ts';

export interface CompiledRule extends WatchRule {
  watches: PathTest;
  matches(line: string): boolean;
}

/** RE2 runs in linear time, so no pattern can stall a review. */
export async function compileWatchRules(rules: WatchRule[], source = 'The settings file'): Promise<CompiledRule[]> {
  if (rules.length === 0) return [];
  const { RE2JS } = await import('re2js');
  return rules.map((rule, index) => {
    const watches = matchGlobs([rule.glob]);
    try {
      const expression = RE2JS.compile(rule.pattern.normalize());
      return { ...rule, watches, matches: (line) => expression.test(line.normalize()) };
    } catch (cause) {
      throw new WinnowError(
        'invalid_settings',
        `${source} is not valid: rules[${index}].pattern "${rule.pattern}" was refused (${messageOf(cause)}). Write it in RE2 syntax, which has no lookaround or backreferences.`,
        { cause },
      );
    }
  });
}
