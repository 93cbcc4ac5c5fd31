import { EventBridgeClient, PutEventsCommand } from '@aws-sdk/client-eventbridge';
import type { Notice } from '../../../contracts/api/notice.ts';
import { CLIENT_CONFIG } from './client-config.ts';

export interface EventBus {
  put(notice: Notice): Promise<void>;
}

export function openEventBus(busName: string): EventBus {
  const client = new EventBridgeClient(CLIENT_CONFIG);
  return {
    async put(notice) {
      const entry = {
        EventBusName: busName,
        Source: 'winnow',
        DetailType: 'Review ended',
        Detail: JSON.stringify(notice),
      };
      // EventBridge answers 200 even when it drops the event.
      const { FailedEntryCount, Entries: [outcome] = [] } = await client.send(
        new PutEventsCommand({ Entries: [entry] }),
      );
      if (FailedEntryCount)
        throw new Error(`EventBridge refused the event: ${outcome?.ErrorCode} (${outcome?.ErrorMessage}).`);
    },
  };
}
