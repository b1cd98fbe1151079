/** Made-up traffic, as lists of model calls. The same arguments give the same calls. */

export interface Call {
  /** In seconds. */
  at: number;
  sessionKey: string;
  role?: string;
  conversation: string;
  /** The tokens that this call adds to the history: a user's message, or a tool's call and result. */
  adds: number;
  isQuestion: boolean;
}

export const HOUR = 3600;
export const DAY = 24 * HOUR;

export interface Traffic {
  calls(): Call[];
  /** One every `minutes`, from `from` until `until`. */
  heartbeats(user: number, minutes: number, from: number, until: number): void;
  /** A day's chats for one user, and this many jobs at even intervals. */
  assistantDay(user: number, day: number, jobs: number): void;
  codingSession(start: number): void;
}

export function createTraffic(seed: number): Traffic {
  const calls: Call[] = [];
  let state = seed;
  let conversations = 0;
  const random = (): number => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  };
  const between = (least: number, most: number): number => least + Math.floor(random() * (most - least + 1));
  /** Most values are near the median, and a few are many times as large. */
  const around = (median: number, spread: number): number =>
    Math.ceil(median * Math.exp(spread * (random() + random() + random() - 1.5) * 2));
  const conversationOn = (key: string, role?: string) => ({
    sessionKey: `agent:a:${key}`,
    role,
    conversation: `${conversations++}`,
  });

  /** A question and its tool loop. Gives the time at which it ends. */
  function run(start: number, on: ReturnType<typeof conversationOn>, steps: number, resultTokens: number): number {
    let at = start;
    for (let step = 0; step < steps; step++, at += around(8, 0.7))
      calls.push({ ...on, at, isQuestion: step === 0, adds: around(step === 0 ? 150 : resultTokens, 0.8) });
    return at;
  }

  return {
    calls: () => calls.toSorted((a, b) => a.at - b.at),

    heartbeats(user, minutes, from, until) {
      for (let at = from + random() * minutes * 60; at < until; at += minutes * 60)
        run(at + random() * 3, conversationOn(`heartbeat:${user}`), between(1, 3), 400);
    },

    assistantDay(user, day, jobs) {
      for (let job = 0; job < jobs; job++)
        run((day + (job + 0.3 + 0.1 * random()) / jobs) * DAY, conversationOn(`cron:${user}`), between(3, 8), 900);
      for (let chats = between(2, 5); chats > 0; chats--) {
        const chat = conversationOn(`slack:direct:${user}:${chats}`);
        let at = day * DAY + (7 + random() * 15) * HOUR;
        for (let questions = between(2, 10); questions > 0; questions--) {
          if (random() < 0.1) run(at + 5, conversationOn(`subagent:${conversations}`, "explorer"), between(3, 9), 1200);
          at = run(at, chat, between(1, 4), 600) + around(120, 1.3);
        }
      }
    },

    codingSession(start) {
      const session = conversationOn(`cli:direct:${conversations}`);
      let at = start;
      for (let questions = between(2, 14); questions > 0; questions--)
        at = run(at, session, between(2, 16), 700) + around(150, 1.4);
    },
  };
}
