export function writeGrammars(outdir: string): Promise<void>;
