import { blocksOfType, textOf } from './content.ts';
import type { Call, Usage } from './types.ts';

/** A request as scripts and assertions like to see it. */
export function describeCall(number: number, body, usage: Usage): Call {
  const system = textOf(body.system);
  const turns = body.messages
    .filter((message) => message.role === 'user')
    .map(({ content }) => ({
      text: textOf(content),
      toolResults: blocksOfType('tool_result', content).map((block) => ({
        text: textOf(block.content),
        isError: block.is_error === true,
      })),
    }));
  const schema = body.output_config?.format?.schema ?? schemaOnLastLine(system);
  return {
    number,
    body,
    system,
    prompt: turns[0].text,
    lastText: turns.at(-1).text,
    text: [system, ...turns.flatMap((turn) => [...turn.toolResults, turn].map(({ text }) => text))].join('\n'),
    toolResults: turns.at(-1).toolResults,
    turn: turns.length,
    schemaKeys: Object.keys(schema?.properties ?? {}),
    hasTools: body.tools?.length > 0,
    usage,
  };
}

function schemaOnLastLine(system: string) {
  try {
    return JSON.parse(system.slice(system.lastIndexOf('\n') + 1));
  } catch {
    return undefined;
  }
}
