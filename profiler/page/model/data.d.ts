// The JSON that html.cc writes into the page. Tables are columns, and times are microseconds
// from the start of the run. Lines and columns count from 1, with 0 for unknown.

/** A column that seldom changes: a value, how many rows have it, the next value, and so on. */
export type Runs = number[];

/**
 * Numbers in base 32, lowest digit first. A digit's character is "?" plus its value, and plus 32
 * if the number has more digits.
 */
export type Packed = string;

/** What the input can tell. */
export interface Facts {
  /** When each sample was taken. */
  timeline: boolean;
  /** Lines and tiers belong to single samples, and are not just sums over the whole run. */
  linesBySample: boolean;
  /** The line from which each call was made. */
  callerLines: boolean;
  /** Inlined functions have frames, and are not counted in their callers. */
  inlinedFrames: boolean;
}

/** Something that the VM noted about a line. */
export interface Site {
  kind: 'deopt' | 'megamorphic';
  line: number;
  count: number;
  type: string;
  detail: string;
}

export interface Script {
  url: string;
  /** The shortest ending of `url` that no other script has. */
  name: string;
  source?: string;
  /** Why the file on disk may not be the text that ran, or empty. */
  warning: string;
  sites: Site[];
}

export interface Groups {
  names: string[];
  ofFunction: number[];
}

export interface ComparisonData {
  z: number;
  weightRatio: number;
  /** By function. */
  fates: ('' | 'new' | 'gone')[];
}

export interface HeapData {
  /** Those that the input can tell, the one to show first. */
  kinds: ('live' | 'allocated')[];
  /** Each sample's bytes. */
  live: Packed;
  allocated: Packed;
}

export interface PageData {
  /** Only in an allocation profile, whose samples' times and weights mean nothing. */
  heap?: HeapData;
  /** Only in a comparison, whose two runs are threads 0 and 1. */
  comparison?: ComparisonData;
  title: string;
  clock: string;
  interval: number;
  duration: number;
  dropped: number;
  unseenCpuTime: number;
  facts: Facts;
  threads: string[];
  kinds: string[];
  tiers: string[];
  states: string[];
  labelSets: [key: string, value: string][][];
  scripts: Script[];
  groups: { file: Groups; package: Groups };
  functions: { name: string[]; kind: number[]; script: number[]; line: number[]; column: number[] };
  frames: { function: number[]; tier: number[]; line: number[] };
  /** Stack 0 is the empty stack, and a caller comes `callerDistance` rows before its callee. */
  stacks: { callerDistance: number[]; frame: number[] };
  samples: { count: number; timeDelta: Packed; weight: Packed; stack: Packed; ticks: Runs; state: Runs; thread: Runs; labels: Runs };
  markers: { name: string[]; detail: string[]; kind: number[]; thread: number[]; start: number[]; end: number[] };
}
