// Evaluates identity policies, as far as the stack uses them. Anything beyond that is an error, never an allowance.

const FIELDS = new Set(['Sid', 'Effect', 'Action', 'Resource', 'Condition']);
const listOf = (value) => [value ?? []].flat();

function like(pattern, value) {
  const escaped = pattern.replace(/[.+^${}()|[\]\\]/g, '\\$&');
  return new RegExp(`^${escaped.replaceAll('*', '.*').replaceAll('?', '.')}$`, 's').test(value);
}

const COMPARISONS = { StringLike: like, StringEquals: (wanted, value) => wanted === value };

function holds(operator, wanted, values = []) {
  const [, quantifier, name, ifExists] = /^(?:(ForAllValues|ForAnyValue):)?(\w+?)(IfExists)?$/.exec(operator);
  if (name === 'Null') return String(values.length === 0) === String(wanted);
  if (!COMPARISONS[name]) throw new Error(`The rig cannot evaluate the condition ${operator}.`);
  if (ifExists && values.length === 0) return true;
  const matches = (value) => listOf(wanted).some((pattern) => COMPARISONS[name](pattern, value));
  return quantifier === 'ForAllValues' ? values.every(matches) : values.some(matches);
}

function applies(statement, { action, resource, context = {} }) {
  const unknown = Object.keys(statement).find((field) => !FIELDS.has(field));
  if (unknown) throw new Error(`The rig cannot evaluate ${unknown}.`);
  return (
    listOf(statement.Action).some((pattern) => like(pattern.toLowerCase(), action.toLowerCase())) &&
    listOf(statement.Resource).some((pattern) => like(pattern, resource)) &&
    Object.entries(statement.Condition ?? {}).every(([operator, keys]) =>
      Object.entries(keys).every(([key, wanted]) => holds(operator, wanted, context[key])),
    )
  );
}

export function allows(statements, need) {
  const effects = statements.filter((statement) => applies(statement, need)).map(({ Effect }) => Effect);
  return effects.includes('Allow') && !effects.includes('Deny');
}

/** The granted actions that none of these needs matches. */
export function unusedActions(statements, needs) {
  const used = [...new Set(needs.map(({ action }) => action))];
  const granted = statements.filter(({ Effect }) => Effect === 'Allow').flatMap(({ Action }) => listOf(Action));
  return [...new Set(granted)].filter((pattern) => !used.some((action) => like(pattern, action)));
}

export function statementsOf(stack, roleArn) {
  const role = stack.all('AWS::IAM::Role').find(({ id }) => stack.attribute(id, 'Arn') === roleArn);
  if (role.ManagedPolicyArns) throw new Error(`The rig cannot read the managed policies of ${role.id}.`);
  const attached = stack
    .all('AWS::IAM::Policy', 'AWS::IAM::ManagedPolicy')
    .filter(({ Roles }) => stack.resolve(listOf(Roles)).includes(role.id));
  return [...listOf(role.Policies), ...attached].flatMap(({ PolicyDocument }) =>
    stack.resolve(PolicyDocument.Statement),
  );
}
