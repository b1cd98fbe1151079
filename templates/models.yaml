# Facts about models, as of 2 January 2027. An entry holds for its family from its version on, and gives only what
# differs from the one before. Prices are multiples of the price of plain input; lifetimes are in seconds.
# Token factors are for English prose, from third-party measurements; code and Chinese differ.
#
# Markers, each followed by the one that lets it ask for the long lifetime:
#   cache-control                 Anthropic's, which has both lifetimes
#   cache-point, cache-point-ttl  Bedrock's
#   breakpoint, breakpoint-ttl    OpenAI's, from GPT-5.6. Only the Responses API has the long lifetime
#   retention-24h                 the long lifetime of earlier GPT models, which cache without a marker

# Your own names for models, such as an Azure deployment: { prod-chat: gpt-5.6 }
aliases: {}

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
  claude-3-haiku: { cacheMinimum: 2048 }
  claude-3-5-haiku: { cacheMinimum: 2048, markers: [cache-control, cache-point] }
  claude-3-7-sonnet: { markers: [cache-control, cache-point] }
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
  claude-mythos-5-1: { cacheRead: 0.025 }

  # From a version on, since others have named models gpt-neox, gpt-j and the like.
  gpt-3: { vendor: openai }
  gpt-4o: &earlier-gpt { vendor: openai, exactTokens: true, cacheMinimum: 1024, cacheRead: 0.5, shortLifetime: 300, shortWrite: 1 }
  gpt-4-1: { <<: *earlier-gpt, cacheRead: 0.25, markers: [retention-24h], longLifetime: 86400, longWrite: 1 }
  gpt-5: { cacheRead: 0.1 }
  # Neither OpenAI nor Azure lists these among the models that keep a cache for 24 hours.
  gpt-4-1-mini: &short-only { markers: [] }
  gpt-4-1-nano: *short-only
  gpt-5-mini: *short-only
  gpt-5-nano: *short-only
  gpt-5-pro: *short-only
  gpt-5-chat: *short-only
  gpt-5-1-mini: *short-only
  gpt-5-2-pro: *short-only
  gpt-5-2-chat: *short-only
  gpt-5-2-codex: *short-only
  gpt-5-3-chat: *short-only
  gpt-5-4-mini: *short-only
  gpt-5-4-nano: *short-only
  gpt-5-4-pro: *short-only
  # It has no lifetime but the long one.
  gpt-5-5: { shortLifetime: 86400 }
  gpt-5-6: { markers: [breakpoint, breakpoint-ttl], shortLifetime: 1800, shortWrite: 1.25, longLifetime: 43200, longWrite: 2.5 }
  gpt-6: { exactTokens: false }
  gpt-6-1: { cacheRead: 0.05 }
  # Open weights, served by others.
  gpt-oss: { vendor: other, exactTokens: true }
  o1: { <<: *earlier-gpt }
  o3: { <<: *earlier-gpt, cacheRead: 0.25 }
  o3-mini: { cacheRead: 0.5 }
  o4: { <<: *earlier-gpt, cacheRead: 0.25 }

  gemini: { vendor: google, tokenFactor: 1.01 }
  # Google promises no lifetime. Five minutes is this table's assumption.
  gemini-2-5: { cacheMinimum: 2048, cacheRead: 0.1, shortLifetime: 300, shortWrite: 1 }
  gemini-3-1: { cacheMinimum: 4096 }

  nova-micro: &nova { markers: [cache-point], cacheMinimum: 1000, cacheRead: 0.25, shortLifetime: 300, shortWrite: 1 }
  nova-lite: *nova
  nova-pro: *nova
  nova-premier: *nova
  nova-2-lite: *nova
