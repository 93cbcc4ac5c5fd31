// Prints a template's state machine for asl-validator, with an example ARN for each function.
import { readFileSync } from 'node:fs';

interface Resource {
  Type: string;
  Properties: { DefinitionString: string; DefinitionSubstitutions: Record<string, unknown> };
}

const [path] = process.argv.slice(2);
if (!path) throw new Error('Name a CloudFormation template.');
const resources: Resource[] = Object.values(JSON.parse(readFileSync(path, 'utf8')).Resources);
const machine = resources.find(({ Type }) => Type === 'AWS::StepFunctions::StateMachine');
if (!machine) throw new Error(`${path} holds no state machine.`);

const { DefinitionString, DefinitionSubstitutions } = machine.Properties;
console.log(
  DefinitionString.replace(/\$\{(\w+)\}/g, (_, name: string) => {
    if (!(name in DefinitionSubstitutions)) throw new Error(`The definition names ${name}, which has no substitution.`);
    return `arn:aws:lambda:us-east-1:123456789012:function:${name}`;
  }),
);
