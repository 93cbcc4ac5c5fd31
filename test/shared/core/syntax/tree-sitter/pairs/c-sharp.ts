import { testPairs } from '../support.ts';

testPairs('cs', {
  formatting: [
    ['using order', 'using B;\nusing A;', 'using A;\nusing B;'],
    [
      'modifiers and commas',
      'static public class A { int[] b = {1}; }',
      'public static class A\n{\n  int[] b = { 1, };\n}',
    ],
    ['regions', '#region A \nclass A {}\n#endregion\n', '  #region A\nclass A { }\n  #endregion\n'],
  ],
  code: [
    ['interpolated string', 'var a = $"{b: c}";', 'var a = $"{b:c}";'],
    ['verbatim string', 'var a = @"b\n c";', 'var a = @"b\nc";'],
    ['using under a condition', '#if X\nusing A;\n#endif\nusing B;', '#if X\nusing B;\n#endif\nusing A;'],
    ['rank of an array', 'int[,] a;', 'int[] a;'],
  ],
});
