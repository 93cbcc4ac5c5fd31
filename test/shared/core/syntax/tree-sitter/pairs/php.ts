import { testPairs } from '../support.ts';

testPairs('php', {
  formatting: [
    ['arrays and quotes', "<?php $a = array('b');", '<?php\n\n$a = ["b",];\n'],
    ['keyword case', '<?php IF ($a) { f(TRUE, new B); }', '<?php if ($a) { f(true, new B()); }'],
    [
      'modifier order',
      '<?php class A { static public function f() {} }',
      '<?php class A { public static function f() {} }',
    ],
  ],
  code: [
    ['inline HTML', '<?php f(); ?> a', '<?php f(); ?>  a'],
    ['whitespace between tags', '<?= 1 ?> <?= 2 ?>', '<?= 1 ?><?= 2 ?>'],
    ['whitespace before the first tag', '<?php f();', '\n<?php f();'],
    ['interpolation', "<?php f('$a');", '<?php f("$a");'],
    ['heredoc', '<?php f(<<<E\n a\nE);', '<?php f(<<<E\na\nE);'],
    ['annotation', '<?php /** @Route("a b") */ function f() {}', '<?php /** @Route("a  b") */ function f() {}'],
  ],
});
