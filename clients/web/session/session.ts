import { createContext, useContext } from 'react';
import { type Caller, ROLES, type Role } from '../../../shared/api/admin.ts';
import type { WinnowClient } from '../../../shared/api/client.ts';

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
  return ROLES.indexOf(useSession().caller.key.role) >= ROLES.indexOf(role);
}
