import { demand } from './rejection.ts';

const UNSUPPORTED = [
  'minimum',
  'maximum',
  'exclusiveMinimum',
  'exclusiveMaximum',
  'multipleOf',
  'minLength',
  'maxLength',
  'maxItems',
  'oneOf',
  'nullable',
];
const MAX_STRICT_TOOLS = 20;
const MAX_OPTIONAL_FIELDS = 24;
const MAX_UNION_FIELDS = 16;

/** Checks the schemas that the service would enforce. The limits on fields are for the request as a whole. */
export function checkSchemas(body) {
  const counts = { optional: 0, unions: 0 };
  const format = body.output_config?.format;
  if (format) {
    demand(format.type === 'json_schema' && format.schema, 'output_config.format: a json_schema is required');
    checkSchema(format.schema, 'output_config.format.schema', counts);
  }
  const strictTools = (body.tools ?? []).filter((tool) => tool.strict);
  demand(strictTools.length <= MAX_STRICT_TOOLS, 'tools: too many strict tools');
  for (const tool of strictTools) checkSchema(tool.input_schema, `tools.${tool.name}.input_schema`, counts);
  demand(counts.optional <= MAX_OPTIONAL_FIELDS, `Schemas contain too many optional fields (${counts.optional})`);
  demand(counts.unions <= MAX_UNION_FIELDS, `Schemas contain too many union fields (${counts.unions})`);
}

function checkSchema(root, rootPath: string, counts) {
  const visit = (node, path: string, ancestors: unknown[]) => {
    demand(node && typeof node === 'object', `${path}: not a schema`);
    demand(!ancestors.includes(node), `${path}: recursive schemas are not supported`);
    for (const keyword of UNSUPPORTED) demand(!(keyword in node), `${path}: '${keyword}' is not supported`);
    demand((node.minItems ?? 0) <= 1, `${path}: 'minItems' above 1 is not supported`);
    if ([node.type].flat().includes('object')) {
      demand(node.additionalProperties === false, `${path}: 'additionalProperties' must be false`);
    }
    if (node.anyOf || Array.isArray(node.type)) counts.unions++;

    const descend = (child, name) => visit(child, `${path}.${name}`, [...ancestors, node]);
    for (const [name, property] of Object.entries(node.properties ?? {})) {
      if (!node.required?.includes(name)) counts.optional++;
      descend(property, name);
    }
    if (node.items) descend(node.items, 'items');
    for (const branch of [...(node.anyOf ?? []), ...(node.allOf ?? [])]) descend(branch, 'branch');
    if (node.$ref) descend(resolve(root, node.$ref), '$ref');
  };
  visit(root, rootPath, []);
}

function resolve(root, reference: string) {
  const [document, ...keys] = reference.split('/');
  return document === '#' ? keys.reduce((node, key) => node?.[key], root) : undefined;
}
