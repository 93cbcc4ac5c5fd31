import type { ServerContext } from '@modelcontextprotocol/server';
import { describeProgress } from '../../shared/service/report/wording.ts';
import type { ProgressDisplay } from '../service/follow.ts';

/** Some clients extend their time limit with each notice, so one goes out even when there is no news. */
const HEARTBEAT_MS = 5000;

/** Sends notices, if the client asked for them, until it is stopped. */
export function startNotices({ mcpReq }: ServerContext, opening: string): ProgressDisplay {
  const progressToken = mcpReq._meta?.progressToken;
  let message = opening;
  let sent = 0;
  const send = (): void => {
    if (progressToken === undefined) return;
    // The figure must rise with every notice, which a count of files would not.
    const params = { progressToken, progress: ++sent, message };
    // The client may have gone, and the call's own signal says so.
    mcpReq.notify({ method: 'notifications/progress', params }).catch(() => {});
  };
  const heartbeat = setInterval(send, HEARTBEAT_MS);
  send();
  return {
    pollSeconds: 0.5,
    update(progress) {
      const news = describeProgress(progress);
      if (news === message) return;
      message = news;
      send();
    },
    stop: () => clearInterval(heartbeat),
  };
}
