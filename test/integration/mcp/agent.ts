// The official MCP client, talking to the built command.
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { CLI_PATH, runCli } from '../../support/cli.ts';
import { startMessagesApi } from '../../support/messages-api/server.ts';
import { scratchDir } from '../../support/scratch.ts';
import { scripted } from '../../support/scripted-model.ts';

/** Gives a test file its model and its agents. A test fails if anything but protocol reaches an agent. */
export function useAgents() {
  const rig = { model: undefined, connect, holdAnswers };
  const clients = [];
  const faults = [];
  beforeEach(async () => {
    rig.model = await startMessagesApi({ answer: scripted() });
  });
  afterEach(async () => {
    await Promise.all(clients.splice(0).map((client) => client.close()));
    await rig.model.close();
    expect(faults.splice(0)).toEqual([]);
  });

  async function connect(cwd, { args = [], env: given = rig.model.env, options } = {}) {
    const env = { ...process.env, WINNOW_HOME: scratchDir(), ...given };
    const client = new Client({ name: 'test-agent', version: '1.0.0' }, options);
    client.onerror = (error) => faults.push(error.message);
    clients.push(client);
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args: [CLI_PATH, 'mcp', ...args], cwd, env }),
    );
    // Only then does the client check results against the tools' schemas.
    const { tools } = await client.listTools();
    const call = async (name, args = {}, callOptions = undefined) => {
      const { content, structuredContent, isError } = await client.callTool({ name, arguments: args }, callOptions);
      return { ...structuredContent, text: content[0].text, isError: isError ?? false };
    };
    const winnow = async (...words) => JSON.parse((await runCli([...words, '--format', 'json'], { cwd, env })).stdout);
    return { client, tools, call, winnow, env };
  }

  /** The model answers nothing until the function that this returns is called. */
  function holdAnswers() {
    let release;
    const held = new Promise((resolve) => {
      release = resolve;
    });
    rig.model.answer = scripted({ read: () => held });
    return () => release(undefined);
  }
  return rig;
}
