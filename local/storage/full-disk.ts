// On a full disk a review stops and says why, and reviews can still be read and deleted.
import type { WorkflowServices } from '../../functions/service/services.ts';
import { runStep } from '../../functions/workflow/steps.ts';
import type { ExecutionInput, Storage } from '../../shared/contracts/ports/ports.ts';
import type { WinnowError } from '../../shared/core/base/errors.ts';
import { advanced, isRunning } from '../../shared/core/review/record.ts';
import { ReviewStore } from '../../shared/service/store/review-store.ts';
import type { DataFolder } from './data-folder.ts';
import { fillReserve, releaseReserve } from './reserve.ts';
import { emptyLog } from './sqlite-upkeep.ts';
import { isStorageFull } from './storage-error.ts';

const INSUFFICIENT_STORAGE = 507;

/**
 * Runs an execution whose storage fails for good once the disk is full. Otherwise its units would go on paying for
 * answers that cannot be stored, or wait minutes for refunds that cannot be written.
 */
export async function stopWhenFull(
  folder: DataFolder,
  services: WorkflowServices,
  input: ExecutionInput,
  run: (services: WorkflowServices) => Promise<void>,
): Promise<void> {
  let full: WinnowError | undefined;
  const fused = <Port extends Storage[keyof Storage]>(port: Port): Port =>
    new Proxy(port, {
      get(target, name) {
        const member: unknown = Reflect.get(target, name);
        if (typeof member !== 'function') return member;
        return async (...args: unknown[]) => {
          if (full) throw full;
          try {
            return await member.apply(target, args);
          } catch (error) {
            if (isStorageFull(error)) full = error;
            throw error;
          }
        };
      },
    });
  await run({ ...services, table: fused(services.table), blobs: fused(services.blobs) });
  if (!full || (input.event !== 'submit' && input.event !== 'resubmit')) return;

  const error = { code: full.code, message: full.message };
  await withReserve(folder, async () => {
    await new ReviewStore(services).update(input.reviewId, (review) =>
      isRunning(review, input.iteration) ? advanced(review, 'fail', new Date().toISOString(), { error }) : undefined,
    );
    await runStep('publish', services, input);
  }).catch(services.logFault);
}

/** A read writes when it ends an interrupted review, and a deletion writes before it frees anything. */
export async function answerDespiteFullDisk(
  folder: DataFolder,
  request: Request,
  answer: (request: Request) => Response | Promise<Response>,
): Promise<Response> {
  const first = await answer(request);
  if (first.status !== INSUFFICIENT_STORAGE || !['GET', 'DELETE'].includes(request.method)) return first;
  // A request cannot be read twice, and neither method needs a body.
  const { url, method, headers, signal } = request;
  const second = await withReserve(folder, async () => answer(new Request(url, { method, headers, signal })));
  // The first attempt got as far as the tombstone, and the second has swept up the rest.
  return method === 'DELETE' && second.status === 404 ? new Response(null, { status: 204 }) : second;
}

/** By reserve file. One that is done must not take the room back from another that is not. */
const borrowers = new Map<string, number>();

async function withReserve<T>({ reserve, database }: DataFolder, work: () => Promise<T>): Promise<T> {
  const freeLog = (): void => {
    try {
      emptyLog(database);
    } catch {
      // The log keeps what there is no room to move.
    }
  };
  borrowers.set(reserve, (borrowers.get(reserve) ?? 0) + 1);
  releaseReserve(reserve);
  freeLog();
  try {
    return await work();
  } finally {
    freeLog();
    const others = (borrowers.get(reserve) ?? 1) - 1;
    borrowers.set(reserve, others);
    if (others === 0) fillReserve(reserve);
  }
}
