import pMap from 'p-map';
import type { Graph, MapState } from '../../statemachine/asl.ts';
import { crossBoundary, MAX_MAP_CONCURRENCY } from './limits.ts';
import { fillTemplate, readCount, readPath } from './paths.ts';
import type { Run } from './run.ts';
import { StatesError } from './states-error.ts';

type GraphRunner = (graph: Graph, input: unknown, run: Run) => Promise<unknown>;

/** One attempt at a Map. Once an item fails, no other starts, and those under way enter no further state. */
export async function mapItems(state: MapState, input: unknown, run: Run, runGraph: GraphRunner): Promise<unknown[]> {
  const items = readPath(state.ItemsPath, input);
  if (!Array.isArray(items)) throw new StatesError('States.Runtime', `The path ${state.ItemsPath} is not an array.`);
  const wanted = state.MaxConcurrencyPath && readCount(state.MaxConcurrencyPath, input);
  const concurrency = Math.min(wanted || MAX_MAP_CONCURRENCY, MAX_MAP_CONCURRENCY);
  const { history } = run;
  let underWay = 0;

  const runItem = async (Value: unknown, Index: number, itemRun: Run): Promise<unknown> => {
    itemRun.scope.throwIfEnded();
    history.record('MapIterationStarted');
    underWay++;
    const context = { Map: { Item: { Value, Index } } };
    const itemInput = state.ItemSelector ? fillTemplate(state.ItemSelector, input, context) : Value;
    const output = await runGraph(state.ItemProcessor, crossBoundary(itemInput, 'The input of a Map item'), itemRun);
    itemRun.scope.throwIfEnded();
    underWay--;
    history.record('MapIterationSucceeded');
    return output;
  };

  history.record('MapStateStarted');
  let outputs: unknown[];
  try {
    outputs = await run.scope.nest((scope) =>
      pMap(items, (item, index) => runItem(item, index, { ...run, scope }), { concurrency }),
    );
  } catch (failure) {
    run.scope.throwIfEnded();
    for (let other = 1; other < underWay; other++) history.record('MapIterationAborted');
    history.record('MapIterationFailed', 'MapStateFailed');
    throw failure;
  }
  history.record('MapStateSucceeded');
  return outputs;
}
