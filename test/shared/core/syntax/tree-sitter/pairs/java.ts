import { testPairs } from '../support.ts';

testPairs('java', {
  formatting: [
    ['import order', 'import b.B; import static a.A.c;', 'import static a.A.c;\n\nimport b.B;'],
    ['modifier order', 'final public @A class B {}', '@A public final class B {}'],
    ['split strings', 'class A { S a = b + "cd"; }', 'class A { S a = b + "c" + "d"; }'],
    ['optional punctuation', 'enum A { B, C }', 'enum A { B, C, ; }'],
    ['text block margin', 'class A { S a = """\n  b\n  """; }', 'class A { S a = """\n      b\n      """; }'],
    ['Javadoc', '/** A b\n *\n * c */ class A {}', '/**\n * A\n * b\n *\n * <p>c\n */\nclass A {}'],
  ],
  code: [
    ['decrement', 'class A { int a = b - -c; }', 'class A { int a = b - --c; }'],
    ['removed import', 'import a.A; import b.B;', 'import a.A;'],
    ['sum before a string', 'class A { S a = 1 + 2 + "b"; }', 'class A { S a = 1 + (2 + "b"); }'],
    ['text block indentation', 'class A { S a = """\n  b\n  """; }', 'class A { S a = """\n    b\n  """; }'],
    ['code in a comment', 'class A { // \\u000a int a;\n}', 'class A { // \\u000a int b;\n}'],
    ['empty loop', 'class A { { while (a) b(); } }', 'class A { { while (a); b(); } }'],
  ],
});
