import { testPairs } from '../support.ts';

testPairs('css', {
  formatting: [
    ['layout', 'a>b,c{d:e,f!important}', 'a > b,\nc {\n  d: e, f !important;\n}'],
    ['spelling', "a[b=c]{d:#FFF .50em 'e'}", 'a[b="c"] { d: #fff 0.5em "e"; }'],
    ['media query', '@media (min-width:1px){a{b:c}}', '@media (min-width: 1px) { a { b: c; } }'],
  ],
  code: [
    ['descendant', 'a .b {}', 'a.b {}'],
    ['pseudo-class', 'a :hover {}', 'a:hover {}'],
    ['nested pseudo-class', 'a { b :hover {} }', 'a { b:hover {} }'],
    ['escaped bracket', '.a\\[ .b {}', '.a\\[.b {}'],
    ['calc', 'a { b: calc(1px + 2px) }', 'a { b: calc(1px+2px) }'],
    ['unit', 'a { b: 1px }', 'a { b: 1 px }'],
    ['function', '@media a and (b) {}', '@media a and(b) {}'],
    ['case of an id', '#FFF {}', '#fff {}'],
    ['integer', 'a { z-index: 1 }', 'a { z-index: 1.0 }'],
    ['url', 'a { b: url(c,d) }', 'a { b: url(c, d) }'],
  ],
});
