/**
 * What every WorkflowStarter must do. `open` gives a new `starter`, the inputs of the executions `begun` so far, and
 * `finish`, which ends them all as 'succeeded' or 'failed'.
 */
export function starterContract(name, open) {
  describe(`${name} as a workflow starter`, () => {
    const input = { event: 'submit', reviewId: 'r', iteration: 1 };
    let side: ReturnType<typeof open>;
    beforeEach(() => {
      side = open();
    });
    afterEach(() => side.finish('succeeded'));

    test('does not know a name that was never started', async () => {
      await side.starter.start('one', input);
      expect(await side.starter.status('two')).toBe('unknown');
    });

    test.each(['succeeded', 'failed'])('follows an execution until it has %s', async (outcome) => {
      await side.starter.start('r-1_A', input);
      expect(await side.starter.status('r-1_A')).toBe('running');
      await side.finish(outcome);
      expect(await side.starter.status('r-1_A')).toBe('ended');
      expect(side.begun).toEqual([input]);
    });

    test('does nothing for a name that is running, whatever the input', async () => {
      for (const event of ['submit', 'submit', 'resubmit']) await side.starter.start('one', { ...input, event });
      expect(await side.starter.status('one')).toBe('running');
      expect(side.begun).toEqual([input]);
    });

    test.each(['', 'a/b', 'a:b', 'x'.repeat(81)])('refuses the name %j', async (bad) => {
      await expect(side.starter.start(bad, input)).rejects.toMatchObject({ code: 'invalid_request' });
      expect(side.begun).toEqual([]);
    });
  });
}
