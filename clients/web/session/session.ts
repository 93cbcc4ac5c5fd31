import { createContext, useContext } from 'react';
import type { Caller } from '../../../shared/contracts/api/admin.ts';
import type { Role } from '../../../shared/core/review/api-key.ts';
import type { WinnowClient } from '../../../shared/edges/client/client.ts';
import { hasRole } from '../../../shared/service/deployment/scope.ts';

export interface Session {
  client: WinnowClient;
  caller: Caller;
}

export const SessionContext = createContext<Session | null>(null);

export function useSession(): Session {
  const session = useContext(SessionContext);
  if (!session) throw new Error('useSession needs a SessionGate above it');
  return session;
}

/** Decides only what is offered. The server checks the role again. */
export function useHasRole(role: Role): boolean {
  return hasRole(useSession().caller.key, role);
}
