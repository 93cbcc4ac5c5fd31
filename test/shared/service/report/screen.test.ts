import stringWidth from 'string-width';
import { Screen } from '../../../../shared/service/report/text/screen.ts';

test.each(['a ~ ', '·–—…→─│╿ ', '\x1b[31m│\x1b[39m ', '日本 ', 'e\u0301 ', '👩‍💻 '])(
  'wrapped lines are indented by the width of %j',
  (prefix) => {
    const screen = new Screen({ color: false, width: Number.POSITIVE_INFINITY });
    expect(screen.wrap('a\nb', prefix)).toBe(`${prefix}a\n${' '.repeat(stringWidth(prefix))}b`);
  },
);
