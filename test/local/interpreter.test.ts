import { jest } from '@jest/globals';
import { execute } from '../../local/interpreter/interpreter.ts';

const machine = (States, fields?) => ({ StartAt: Object.keys(States)[0], States, ...fields });
const task = (fields?) => ({ Type: 'Task', Resource: 'work', End: true, ...fields });
const mapOver = (States, fields?) => ({
  Type: 'Map',
  ItemsPath: '$',
  ItemProcessor: machine(States),
  End: true,
  ...fields,
});
const done = { Type: 'Succeed' };
const catching = (...ErrorEquals) => ({ Catch: [{ ErrorEquals, Next: 'Caught' }] });
const run = (States, input, work = async (value) => value, options?) =>
  execute(machine(States), input, { handlers: { work }, ...options });
const throwing = (name) => async () => {
  throw Object.assign(new Error('it broke'), { name });
};
const never = () => new Promise(() => {});
const range = (length) => Array.from({ length }, (_, at) => at);
const nextTurn = () => new Promise((resolve) => setImmediate(resolve));

describe('data', () => {
  test('is put where ResultPath says', async () => {
    expect((await run({ A: task({ ResultPath: '$.x.y' }) }, { a: 7 })).output).toEqual({ a: 7, x: { y: { a: 7 } } });
  });

  test('crosses to and from a handler as JSON', async () => {
    const mutate = async (input) => input.list.push(2);
    expect((await run({ A: task({ ResultPath: null }) }, { list: [1] }, mutate)).output).toEqual({ list: [1] });
    expect((await run({ A: task() }, {}, async () => [new Date(0)])).output).toEqual(['1970-01-01T00:00:00.000Z']);
    expect((await run({ A: task() }, {}, async () => undefined)).output).toBeNull();
  });

  test.each([
    [{}, { a: 1 }],
    [{ Result: null }, null],
    [
      { Result: 0, ResultPath: '$.b' },
      { a: 1, b: 0 },
    ],
  ])('is shaped by Pass %j', async (fields, output) => {
    expect((await run({ A: { Type: 'Pass', End: true, ...fields } }, { a: 1 })).output).toEqual(output);
  });

  test('fails when ResultPath does not fit the input', async () => {
    expect((await run({ A: task({ ResultPath: '$.a.b' }) }, { a: 1 })).error).toBe('States.ResultPathMatchFailure');
  });

  test.each([
    [{ v: '1' }, 'Text'],
    [{ v: 1 }, 'Number'],
    [{ v: false }, 'Flag'],
    [{ v: 0 }, 'Other'],
    [{}, 'States.Runtime'],
  ])('of %j leads a Choice to %s', async (input, end) => {
    const Choices = [
      { Variable: '$.v', StringEquals: '1', Next: 'Text' },
      { Variable: '$.v', NumericEquals: 1, Next: 'Number' },
      { Variable: '$.v', BooleanEquals: false, Next: 'Flag' },
    ];
    const names = ['Text', 'Number', 'Flag', 'Other'];
    const ends = Object.fromEntries(names.map((Result) => [Result, { Type: 'Pass', Result, End: true }]));
    const { output, error } = await run({ A: { Type: 'Choice', Choices, Default: 'Other' }, ...ends }, input);
    expect(output ?? error).toBe(end);
  });
});

describe('errors', () => {
  test('reach a Catch as Lambda reports them', async () => {
    const Catch = [{ ErrorEquals: ['Busy'], ResultPath: '$.error', Next: 'Caught' }];
    const { output } = await run({ A: task({ Catch }), Caught: done }, { id: 1 }, throwing('Busy'));
    expect(output).toEqual({
      id: 1,
      error: { Error: 'Busy', Cause: '{"errorMessage":"it broke","errorType":"Busy"}' },
    });
  });

  test.each([
    ['States.ALL', 'Busy', 'SUCCEEDED'],
    ['States.ALL', 'States.Timeout', 'SUCCEEDED'],
    ['States.ALL', 'States.DataLimitExceeded', 'FAILED'],
    ['States.ALL', 'States.Runtime', 'FAILED'],
    ['States.DataLimitExceeded', 'States.DataLimitExceeded', 'SUCCEEDED'],
    ['States.Runtime', 'States.Runtime', 'FAILED'],
    ['Other', 'Busy', 'FAILED'],
  ])('with a Catch of %s, %s leaves the execution %s', async (caught, thrown, status) => {
    expect((await run({ A: task(catching(caught)), Caught: done }, {}, throwing(thrown))).status).toBe(status);
  });

  test.each([
    [{}, [1000, 2000, 4000]],
    [{ MaxAttempts: 0 }, []],
    [{ IntervalSeconds: 2, BackoffRate: 3 }, [2000, 6000, 18_000]],
    [{ MaxAttempts: 2, JitterStrategy: 'FULL' }, [250, 500]],
  ])('are retried by the first matching retrier alone: %j', async (fields, delays) => {
    const random = jest.spyOn(Math, 'random').mockReturnValue(0.25);
    const sleep = jest.fn(async () => {});
    const Retry = [{ ErrorEquals: ['Busy'], ...fields }, { ErrorEquals: ['States.ALL'] }];
    const outcome = await run({ A: task({ Retry }) }, {}, throwing('Busy'), { sleep });
    random.mockRestore();
    expect(sleep.mock.calls.flat()).toEqual(delays);
    expect(outcome).toMatchObject({ error: 'Busy', transitions: 1 + delays.length, events: 6 + 3 * delays.length });
  });
});

describe('time', () => {
  beforeEach(() => jest.useFakeTimers());
  afterEach(() => jest.useRealTimers());
  const after = async (ms, execution) => {
    await jest.advanceTimersByTimeAsync(ms);
    const outcome = await execution;
    expect(jest.getTimerCount()).toBe(0);
    return outcome;
  };

  test('a task that times out can be caught', async () => {
    const States = { A: task({ TimeoutSeconds: 5, ...catching('States.Timeout') }), Caught: done };
    expect((await after(5000, run(States, {}, never))).output.Error).toBe('States.Timeout');
  });

  test("the machine's timeout cannot be caught", async () => {
    const onState = jest.fn();
    const States = { A: task({ TimeoutSeconds: 60, ...catching('States.ALL') }), Caught: done };
    const execution = execute(machine(States, { TimeoutSeconds: 5 }), {}, { handlers: { work: never }, onState });
    expect(await after(5000, execution)).toMatchObject({ status: 'FAILED', error: 'States.Timeout' });
    expect(onState.mock.calls).toEqual([['A']]);
  });

  test.each([
    [2, 'SUCCEEDED'],
    [60, 'FAILED'],
  ])('a Wait of %i s in a machine of 5 s has %s, and leaves no timer', async (seconds, status) => {
    const definition = machine({ A: { Type: 'Wait', SecondsPath: '$', End: true } }, { TimeoutSeconds: 5 });
    const execution = execute(definition, seconds, { handlers: {} });
    expect((await after(Math.min(seconds, 5) * 1000, execution)).status).toBe(status);
  });

  test('a failed Map leaves no timer of its other items', async () => {
    const work = (item) => (item === 2 ? throwing('Busy')() : never());
    const execution = run({ M: mapOver({ A: task({ TimeoutSeconds: 60 }) }) }, range(3), work);
    expect((await after(0, execution)).error).toBe('Busy');
  });
});

describe('Map', () => {
  test.each([
    [3, 3],
    [0, 40],
    [99, 40],
  ])('with a concurrency of %i runs %i items at once, in order', async (parallel, expected) => {
    const started = [];
    let [active, peak] = [0, 0];
    const work = async ({ index, item, tag }) => {
      started.push(index);
      peak = Math.max(peak, ++active);
      for (let turn = index % 3; turn < 3; turn++) await nextTurn();
      active--;
      return tag + item;
    };
    const ItemSelector = { 'index.$': '$$.Map.Item.Index', 'item.$': '$$.Map.Item.Value', 'tag.$': '$.tag' };
    const M = mapOver({ A: task() }, { ItemsPath: '$.items', MaxConcurrencyPath: '$.parallel', ItemSelector });

    const { output } = await run({ M }, { items: range(50), parallel, tag: '#' }, work);

    expect(output).toEqual(range(50).map((item) => `#${item}`));
    expect(started).toEqual(range(50));
    expect(peak).toBe(expected);
  });

  test('starts no item, and no state of a running item, after one fails', async () => {
    const onState = jest.fn();
    const work = (item) => (item === 1 ? throwing('Busy')() : nextTurn());
    const item = { A: task({ End: undefined, Next: 'B' }), B: done };
    const M = mapOver(item, { ItemsPath: '$.items', MaxConcurrencyPath: '$.parallel', ...catching('Busy') });

    const { output } = await run({ M, Caught: done }, { items: range(9), parallel: 2 }, work, { onState });
    await nextTurn();

    expect(output.Error).toBe('Busy');
    expect(onState.mock.calls.flat()).toEqual(['M', 'A', 'A', 'Caught']);
  });

  test('takes an empty list, and nothing that is not a list', async () => {
    expect((await run({ M: mapOver({ A: done }) }, [])).output).toEqual([]);
    expect((await run({ M: mapOver({ A: done }) }, {})).error).toBe('States.Runtime');
  });
});

describe('limits', () => {
  test('a payload may be 256 KiB and no more', async () => {
    const largest = 'é'.repeat(128 * 1024 - 1);
    expect((await run({ A: task() }, largest)).status).toBe('SUCCEEDED');
    const tooLarge = await Promise.all([
      run({ A: done }, `${largest}x`),
      run({ A: task({ ResultPath: null }) }, {}, async () => `${largest}x`),
      run({ M: mapOver({ A: task() }) }, range(2), async () => largest),
    ]);
    expect(tooLarge.map(({ error }) => error)).toEqual(Array(3).fill('States.DataLimitExceeded'));
  });

  test('events are counted as in AWS: 2 an execution, 4 a Map, 2 an item and 5 a task', async () => {
    expect(await run({ M: mapOver({ A: task() }) }, range(10))).toMatchObject({ events: 76, transitions: 11 });
  });

  test('an endless loop fails at 25,000 events', async () => {
    const Choices = [{ Variable: '$', BooleanEquals: true, Next: 'B' }];
    const outcome = await run({ A: { Type: 'Choice', Choices, Default: 'A' }, B: done }, false);
    expect(outcome).toMatchObject({ error: 'States.Runtime', cause: expect.stringContaining('25000'), events: 25_000 });
  });
});
