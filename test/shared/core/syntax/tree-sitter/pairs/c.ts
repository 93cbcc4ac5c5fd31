import { testPairs } from '../support.ts';

testPairs('c', {
  formatting: [
    ['layout', 'int *f(int a){return a+1;}', 'int* f(int a)\n{\n  return a + 1;\n}'],
    ['macros that no grammar reads', 'API int f() { each(a, b) { c; } }', 'API int\nf() {\n  each (a, b) {c;}\n}'],
    ['continued macro', '#define F(a) a+1', '#  define F( a ) \\\n    a + 1'],
    ['split strings', 'char *a = "bc";', 'char *a = "b"\n  "c";'],
    ['trailing comma', 'int a[] = {1};', 'int a[] = {1,};'],
    ['wrapped macro call', 'LOG(a,b + c);', 'LOG(\n  a, b +\n  c);'],
  ],
  code: [
    ['decrement', 'x = a - -b;', 'x = a--b;'],
    ['object-like macro', '#define F(x)', '#define F (x)'],
    ['end of a directive', '#define A b\nc', '#define A b c'],
    ['lost continuation', '#define A \\\n  b', '#define A\n  b'],
    ['continued comment', '// a\nb;', '// a \\\nb;'],
    [
      'stringified argument',
      '#define S(x) #x\n#define T(x) S(x)\nT(a,b)',
      '#define S(x) #x\n#define T(x) S(x)\nT(a, b)',
    ],
    ['stringified macro', '#define V 1+2\nXSTR(V)', '#define V 1 + 2\nXSTR(V)'],
    ['macro from another file', 'SQL(a=b);', 'SQL(a = b);'],
    ['comma in a macro call', 'f({a});', 'f({a,});'],
    ['header name', '#include <a/b.h>', '#include <a / b.h>'],
    ['include order', '#include <a>\n#include <b>', '#include <b>\n#include <a>'],
    ['escape lengthened by a join', 'a = "\\x1" "2";', 'a = "\\x12";'],
    ['wide string', 'a = L"b";', 'a = L "b";'],
  ],
});

testPairs('cpp', {
  formatting: [['layout', 'template<class T> T& f(){return a->b;}', 'template <class T>\nT &f() { return a->b; }']],
  code: [
    ['raw string', 'a = R"x(" b)x";', 'a = R"x("  b)x";'],
    ['continuation in a raw string', 'a = R"(b\\\nc)";', 'a = R"(bc)";'],
    ['literal suffix', 'a = "b"_c;', 'a = "b" _c;'],
  ],
});
