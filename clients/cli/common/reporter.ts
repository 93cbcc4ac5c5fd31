import { codeQualityReporter } from '../../../shared/service/report/findings/code-quality.ts';
import { sarifReporter } from '../../../shared/service/report/findings/sarif.ts';
import { jsonReporter } from '../../../shared/service/report/json-reporter.ts';
import { markdownReporter } from '../../../shared/service/report/markdown/markdown-reporter.ts';
import type { Reporter } from '../../../shared/service/report/reporter.ts';
import { Screen } from '../../../shared/service/report/text/screen.ts';
import { textReporter } from '../../../shared/service/report/text/text-reporter.ts';
import type { Format } from './flags.ts';
import { screenOptions } from './terminal.ts';

/** @param onServer Reviews run on a server, which changes the advice that a person is given. */
export function reporterFor(format: Format, onServer = false): Reporter {
  const now = (): Date => new Date();
  switch (format) {
    case 'text':
      return textReporter(new Screen(screenOptions(process.stdout)), now, onServer);
    case 'json':
      return jsonReporter;
    case 'markdown':
      return markdownReporter(now, onServer);
    case 'sarif':
      return sarifReporter;
    case 'codequality':
      return codeQualityReporter;
  }
}
