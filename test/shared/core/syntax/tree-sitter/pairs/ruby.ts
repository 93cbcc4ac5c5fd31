import { testPairs } from '../support.ts';

testPairs('rb', {
  formatting: [
    ['quotes and commas', "f('a', [1])", 'f("a", [1,],)'],
    ['hash keys', '{:a=>1}', '{ a: 1 }'],
    ['condition', 'if (a > b) then c end', 'if a > b\n  c\nend'],
    ['semicolons', 'def f; a; b; end', 'def f\n  a\n  b\nend'],
    ['chain', 'a.b.c', 'a\n  .b\n  .c'],
    ['squiggly heredoc', 'a = <<~E\n  b\nE\n', 'a = <<~E\n    b\n  E\n'],
  ],
  code: [
    ['negative argument', 'foo -1', 'foo - 1'],
    ['space before parentheses', 'foo(a).b', 'foo (a).b'],
    ['index or argument', 'a[1]', 'a [1]'],
    ['interpolation', "'#{a}'", '"#{a}"'],
    ['escape', "'\\n'", '"\\n"'],
    ['destructuring block', 'f { |a,| a }', 'f { |a| a }'],
    ['block-local variable', 'f { |a; b| a }', 'f { |a, b| a }'],
    ['leading operator', 'x = a +\n  b', 'x = a\n  + b'],
    ['heredoc', 'a = <<-E\n  b\nE\n', 'a = <<-E\n    b\nE\n'],
    ['word list', '%w[a b]', '%w[ab]'],
    ['magic comment', '# frozen_string_literal: true\na', '# frozen_string_literal: false\na'],
    ['data', 'a\n__END__\nb c', 'a\n__END__\nb  c'],
  ],
});
