import { testPairs } from '../support.ts';

testPairs('rs', {
  formatting: [
    ['use order', 'use b::{y, x::{z}};\nuse a;', 'use a;\nuse b::{x::z, y,};'],
    ['trailing commas', 'fn f<T>(a: T) where T: A { S { a } }', 'fn f<T,>(a: T,) where T: A, { S { a, } }'],
    ['closure braces', 'fn f() { g(|a| a + 1) }', 'fn f() { g(|a| { a + 1 }) }'],
    [
      'arm braces',
      'fn f() { match a { 1 => b(), _ => return } }',
      'fn f() { match a { 1 => { b() } _ => { return; } } }',
    ],
    ['standard macros', 'fn f() { vec![g(a), (b,-c)]; }', 'fn f() { vec![g(a,), (b, -c,),]; }'],
    ['continued string', 'const A: S = "a \\\n  b";', 'const A: S = "a \\\n      b";'],
  ],
  comments: [['doc comment or not', '/// a\nfn f() {}', '// a\nfn f() {}']],
  code: [
    ['one-tuple', 'type A = (B,);', 'type A = (B);'],
    ['one-tuple in a macro', 'fn f() { vec![(a,)]; }', 'fn f() { vec![(a)]; }'],
    ['one-tuple of a closure in a macro', 'fn f() { vec![(|a, b| c,)]; }', 'fn f() { vec![(|a, b| c)]; }'],
    ['tail expression', 'fn f() { g() }', 'fn f() { g(); }'],
    ['statement in a closure', 'fn f() { g(|| h()) }', 'fn f() { g(|| { h(); }) }'],
    ['comma in an unknown macro', 'm!(a);', 'm!(a,);'],
    ['split operator in a macro', 'm!(a == b);', 'm!(a = = b);'],
    ['stringify', 'const A: S = stringify!(a+b);', 'const A: S = stringify!(a + b);'],
    ['another language in braces', 'html! { <p>a</p> }', 'html! { <p> a</p> }'],
    ['attribute on a use', '#[cfg(a)] use b; use c;', '#[cfg(a)] use c; use b;'],
    ['module order', 'mod a; mod b;', 'mod b; mod a;'],
    ['raw string', 'const A: S = r#" a"#;', 'const A: S = r#"a"#;'],
    ['doc test', '/// ```\n/// // a\n/// b();\n/// ```\nfn f() {}', '/// ```\n/// // a b();\n/// ```\nfn f() {}'],
  ],
});
