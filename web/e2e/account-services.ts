/** Starts what accounts relies on outside the system, and gives the settings that point `taheet up` at it. */
export async function startOutsideServices(): Promise<{ settings: Record<string, string>; stop(): Promise<void> }> {
  return { settings: {}, stop: async () => undefined };
}
