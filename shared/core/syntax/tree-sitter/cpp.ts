import { c } from './c.ts';
import type { Grammar } from './grammar.ts';
import { oneOf } from './tree.ts';

/** C++ has the tokens of C, and more to split a file at. */
export const cpp: Grammar = {
  ...c,
  name: 'cpp',
  definitions: oneOf('function_definition type_definition class_specifier'),
  decorators: oneOf('template template_parameter_list requires_clause'),
};
