# Facts about models, as of 2 January 2027. An entry holds for its family from its version on, and gives only what
# differs from the one before. Prices are multiples of the price of plain input; lifetimes are in seconds.
# Token factors are for English prose, from third-party measurements; code and Chinese differ.

# Your own names for models, such as an Azure deployment: { prod-chat: gpt-5.6 }
aliases:
  gpt-35-turbo: gpt-3.5-turbo

models:
  claude:
    vendor: anthropic
    tokenFactor: 1.05
    markers: [cache-control]
    cacheMinimum: 1024
    cacheRead: 0.1
    shortLifetime: 300
    shortWrite: 1.25
    longLifetime: 3600
    longWrite: 2
  claude-opus-4: { markers: [cache-control, cache-point] }
  claude-opus-4-5: { cacheMinimum: 4096, markers: [cache-control, cache-point, cache-point-ttl] }
  claude-opus-4-7: { cacheMinimum: 2048, tokenFactor: 1.4 }
  claude-opus-4-8: { cacheMinimum: 1024 }
  claude-opus-5: { cacheMinimum: 512 }
  claude-opus-5-5: { cacheRead: 0.05 }
  claude-sonnet-4: { markers: [cache-control, cache-point] }
  claude-sonnet-4-5: { markers: [cache-control, cache-point, cache-point-ttl] }
  claude-sonnet-5: { tokenFactor: 1.4 }
  claude-sonnet-5-5: { cacheMinimum: 512, cacheRead: 0.05 }
  claude-haiku-4-5: { cacheMinimum: 4096, markers: [cache-control, cache-point, cache-point-ttl] }
  claude-haiku-5: { tokenFactor: 1.4 }
  claude-haiku-5-5: { cacheMinimum: 512 }
  claude-fable-5: { cacheMinimum: 512, tokenFactor: 1.4, markers: [cache-control, cache-point, cache-point-ttl] }
  claude-fable-5-1: { cacheRead: 0.025 }
  claude-mythos-5: { cacheMinimum: 512, tokenFactor: 1.4, markers: [cache-control, cache-point, cache-point-ttl] }

  gpt: { vendor: openai }
  gpt-4o: &earlier-gpt { exactTokens: true, cacheMinimum: 1024, cacheRead: 0.5, shortLifetime: 300, shortWrite: 1 }
  gpt-4-1: { <<: *earlier-gpt, cacheRead: 0.25 }
  gpt-5: { cacheRead: 0.1, markers: [retention-24h], longLifetime: 86400, longWrite: 1 }
  gpt-5-mini: &no-long-retention { markers: [], longLifetime: 300 }
  gpt-5-nano: *no-long-retention
  # The pinned OpenAI SDK knows no lifetime but 30 minutes for these, so `retention: long` changes nothing.
  gpt-5-6: { markers: [breakpoint], shortLifetime: 1800, shortWrite: 1.25, longLifetime: 1800, longWrite: 1.25 }
  gpt-6: { exactTokens: false }
  gpt-6-1: { cacheRead: 0.05 }
  # Open weights, served by others.
  gpt-oss: { vendor: other, exactTokens: true }
  o1: { <<: *earlier-gpt, vendor: openai }
  o3: { <<: *earlier-gpt, vendor: openai, cacheRead: 0.25 }
  o4: { <<: *earlier-gpt, vendor: openai, cacheRead: 0.25 }

  gemini: { vendor: google, tokenFactor: 1.01 }
  # Google promises no lifetime. Five minutes is this table's assumption.
  gemini-2-5: { cacheMinimum: 2048, cacheRead: 0.1, shortLifetime: 300, shortWrite: 1 }
  gemini-3-1: { cacheMinimum: 4096 }
