# Facts about models, as of 5 January 2027. An entry holds for its family from its version on, and gives only what
# differs from the one before. `inputPrice` is the exception: it is for that one model, in dollars a million tokens, and
# is given where the price list (@pydantic/genai-prices) has none. The other prices are multiples of the price of plain
# input. Lifetimes are in seconds. Prices are the maker's own; other hosts charge differently.
# "The catalogue" below is the list of models in @earendil-works/pi-ai 1.12.0, a third party's.
# Token factors are for English prose, from third-party measurements; code and Chinese differ.
#
# Markers, each followed by the one that lets it ask for the long lifetime:
#   cache-control                 Anthropic's, which has both lifetimes
#   cache-point, cache-point-ttl  Bedrock's
#   breakpoint, breakpoint-ttl    OpenAI's, from GPT-5.6. Only the Responses API has the long lifetime
#   retention-24h                 the long lifetime of earlier GPT models, which cache without a marker

# Other names for models, such as your Azure deployment's: { prod-chat: gpt-5.6 }
# Each `-latest` id here leads to the newest model of its line that has the same prices in the catalogue.
aliases:
  claude-fable-latest: claude-fable-5-2
  claude-opus-latest: claude-opus-5-6
  claude-sonnet-latest: claude-sonnet-5-6
  claude-haiku-latest: claude-haiku-5-5
  gpt-astra-latest: gpt-6.3-astra
  gpt-sol-latest: gpt-6.2-sol
  gpt-terra-latest: gpt-6.1-terra
  gpt-luna-latest: gpt-6-luna
  gpt-mini-latest: gpt-5.4-mini
  # The first three as Google serves them. OpenRouter's flash and pro have the prices of Gemini 4.
  gemini-flash-latest: gemini-3.8-flash
  gemini-flash-lite-latest: gemini-3.5-flash-lite
  gemini-pro-latest: gemini-3.1-pro-preview
  gemini-carbon-latest: gemini-4-carbon
  gemini-neon-latest: gemini-4-neon
  gemini-helium-latest: gemini-helium
  grok-latest: grok-4.7
  deepseek-flash-latest: deepseek-flash
  deepseek-pro-latest: deepseek-v4-pro
  glm-latest: glm-5.4
  glm-flash-latest: glm-5.3-flash
  mistral-large-latest: mistral-large-4
  mistral-small-latest: mistral-small-2603
  ministral-3b-latest: ministral-3b-2512
  ministral-14b-latest: ministral-14b-2512

# Hosts, by how a model's id starts. `openrouter/` also stands for `openrouter:`. A longer entry adds to a shorter one.
gateways:
  # openrouter.ai/docs/guides/best-practices/prompt-caching. The catalogue has messages inside the history only for GPT.
  openrouter/: { cacheControl: true, cacheKey: true }
  openrouter/openai/: { systemInHistory: [openai-chat] }
  # By third parties' reports. For some back ends LiteLLM moves system messages to the front (its issue 41043).
  litellm_proxy/: { cacheControl: true }
  litellm/: { cacheControl: true }
  # ChatGPT's back end. By third parties' reports it refuses a breakpoint, and pi-ai sends it nothing but the key.
  openai-codex/: { refuses: [breakpoint, breakpoint-ttl, retention-24h], systemInHistory: [openai-responses] }
  # The makers' own APIs, as agent frameworks name them. `anthropic/` is not here: gateways' ids start with it too.
  "anthropic:": { systemInHistory: [anthropic] }
  openai/: &openai { systemInHistory: [openai-chat, openai-responses] }
  openai-chat/: *openai
  openai-responses/: *openai
  azure/: *openai
  azure_openai/: *openai
  # Bedrock lists only 30 minutes for GPT-5.6 and later. Its own ids for them start with `openai.`, or a region and that.
  bedrock/: { refuses: [breakpoint-ttl] }
  amazon-bedrock/: { refuses: [breakpoint-ttl] }
  openai.: &gpt-on-bedrock { <<: *openai, refuses: [breakpoint-ttl] }
  us.openai.: *gpt-on-bedrock
  eu.openai.: *gpt-on-bedrock
  apac.openai.: *gpt-on-bedrock
  global.openai.: *gpt-on-bedrock
  xai/: { cacheKey: true }
  mistral/: { cacheKey: true }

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
  # `systemInHistory`: platform.claude.com/docs/en/build-with-claude/mid-conversation-system-messages, and the catalogue
  # for Sonnet and Haiku 5.5. `inputPrice`: the catalogue.
  # `manualThinking`: the pages "thinking" and "preserved-thinking" of the same guide.
  claude-3-haiku: { cacheMinimum: 2048 }
  claude-3-5-haiku: { cacheMinimum: 2048, markers: [cache-control, cache-point] }
  claude-3-7-sonnet: { manualThinking: true, markers: [cache-control, cache-point] }
  claude-opus-4: { manualThinking: true, markers: [cache-control, cache-point] }
  claude-opus-4-5: { cacheMinimum: 4096, markers: [cache-control, cache-point, cache-point-ttl] }
  claude-opus-4-6: { manualThinking: false }
  claude-opus-4-7: { cacheMinimum: 2048, tokenFactor: 1.4 }
  claude-opus-4-8: { cacheMinimum: 1024, systemInHistory: true }
  claude-opus-5: { cacheMinimum: 512 }
  claude-opus-5-5: { cacheRead: 0.05 }
  claude-opus-5-6: { inputPrice: 4 }
  claude-sonnet-4: { manualThinking: true, markers: [cache-control, cache-point] }
  claude-sonnet-4-5: { markers: [cache-control, cache-point, cache-point-ttl] }
  claude-sonnet-4-6: { manualThinking: false }
  claude-sonnet-5: { tokenFactor: 1.4 }
  claude-sonnet-5-5: { cacheMinimum: 512, cacheRead: 0.05, systemInHistory: true }
  claude-sonnet-5-6: { inputPrice: 2 }
  claude-haiku-4-5: { manualThinking: true, cacheMinimum: 4096, markers: [cache-control, cache-point, cache-point-ttl] }
  claude-haiku-5: { manualThinking: false, tokenFactor: 1.4 }
  claude-haiku-5-5: { cacheMinimum: 512, systemInHistory: true }
  claude-fable-5: &fable
    cacheMinimum: 512
    tokenFactor: 1.4
    markers: [cache-control, cache-point, cache-point-ttl]
    systemInHistory: true
  claude-fable-5-1: { cacheRead: 0.025 }
  claude-fable-5-2: { inputPrice: 8 }
  claude-mythos-5: *fable
  claude-mythos-5-1: { cacheRead: 0.025 }

  # From a version on, since others have named models gpt-neox, gpt-j and the like.
  gpt-3: { vendor: openai }
  gpt-4o: &earlier-gpt
    vendor: openai
    exactTokens: true
    # OpenAI's SDK takes a developer message anywhere among the messages.
    systemInHistory: true
    cacheMinimum: 1024
    cacheRead: 0.5
    shortLifetime: 300
    shortWrite: 1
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
  # Bedrock caches some models with no marker (docs.aws.amazon.com/bedrock/latest/userguide/prompt-caching.html). Here
  # and below, they are those that take no cache point and have a cache price on Bedrock in the catalogue.
  gpt-5-4: { cachesUnmarked: [bedrock] }
  # It has no lifetime but the long one.
  gpt-5-5: { shortLifetime: 86400 }
  gpt-5-6: { markers: [breakpoint, breakpoint-ttl], shortLifetime: 1800, shortWrite: 1.25, longLifetime: 43200, longWrite: 2.5 }
  gpt-6: { exactTokens: false }
  gpt-6-1: { cacheRead: 0.05 }
  # From the catalogue. From GPT-6 on, a request above 272,000 tokens costs twice as much, which `inputPrice` cannot say.
  gpt-5-6-cyber: { inputPrice: 12.5 }
  gpt-6-cyber: { inputPrice: 20 }
  gpt-6-1-terra: { inputPrice: 1 }
  gpt-6-2-sol: { inputPrice: 2 }
  gpt-6-2-astra: { inputPrice: 8 }
  gpt-6-3-astra: { inputPrice: 8 }
  # OpenAI's ids with no version, from the catalogue. They get no marker, since what they lead to changes.
  chat-latest: &chat-latest { <<: *earlier-gpt, exactTokens: false, cacheRead: 0.1, inputPrice: 5 }
  gpt-chat-latest: *chat-latest
  gpt-daybreak: { <<: *earlier-gpt, exactTokens: false, cacheRead: 0.1, shortWrite: 1.25 }
  gpt-daybreak-blue-latest: { inputPrice: 5 }
  gpt-daybreak-red-latest: { inputPrice: 12.5 }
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
  # From the catalogue.
  gemini-4: { cacheRead: 0.05 }
  gemini-4-carbon: { inputPrice: 4 }
  gemini-4-hydrogen: { inputPrice: 1.5 }
  gemini-4-neon: { inputPrice: 3 }
  gemini-helium: { cacheRead: 0.05, shortLifetime: 300, shortWrite: 1, inputPrice: 1.5 }

  nova-micro: &nova { markers: [cache-point], cacheMinimum: 1000, cacheRead: 0.25, shortLifetime: 300, shortWrite: 1 }
  nova-lite: *nova
  nova-pro: *nova
  nova-premier: *nova
  nova-2-lite: *nova

  # The families below cache by themselves, and their read prices are the catalogue's unless a comment names another
  # source. Only Kimi promises a lifetime. For the others, five minutes is this table's assumption.

  # docs.x.ai/developers/advanced-api-usage/prompt-caching: every Grok model caches, and the key keeps it on one server.
  grok: { cacheKey: true, cacheRead: 0.25, shortLifetime: 300, shortWrite: 1 }
  grok-4-3: { cacheRead: 0.16, cachesUnmarked: [bedrock] }
  grok-4-5: { cacheRead: 0.15 }
  grok-4-6: { cacheRead: 0.25 }
  grok-4-20: { cacheRead: 0.16 }
  grok-build: { cacheRead: 0.2 }
  # These two from the price list.
  grok-4-20-multi-agent: { cacheRead: 0.1 }
  grok-code-fast: { cacheRead: 0.1 }

  # docs.mistral.ai/studio-api/conversations/advanced/prompt-caching. By many users' reports, Mistral's API and other
  # hosts of these models answer "Unexpected role 'user' after role 'tool'".
  mistral: &mistral { userAfterTool: false, cacheKey: true, cacheRead: 0.1, shortLifetime: 300, shortWrite: 1 }
  codestral: *mistral
  devstral: *mistral
  magistral: *mistral
  ministral: *mistral
  mixtral: *mistral
  pixtral: *mistral
  voxtral: *mistral
  mistralai: *mistral
  open-mistral: *mistral
  open-mixtral: *mistral
  open-codestral: *mistral
  labs-devstral: *mistral
  labs-mistral: *mistral
  mistral-5: { cacheRead: 0.12 }
  mistral-5-flash: { inputPrice: 0.21 }
  mistral-5-nano: { inputPrice: 0.105 }

  # Older DeepSeek models have no terms here, since hosts differ widely. The price list has their read prices.
  deepseek-flash: &deepseek { cacheRead: 0.02, shortLifetime: 300, shortWrite: 1 }
  deepseek-v4: *deepseek
  deepseek-v4-pro: { cacheRead: 0.033 }

  glm: { cacheRead: 0.19, shortLifetime: 300, shortWrite: 1 }
  glm-5-3: { cachesUnmarked: [bedrock] }
  glm-5-3-flash: { cacheRead: 0.2 }
  glm-5-4: { inputPrice: 1.4 }

  # forum.moonshot.ai/t/context-caching-upgrade-5-min-1-hour-ttl-options: five minutes, unless a request asks for an
  # hour, which promptgate does not. Moonshot's API takes a system message in the history, by the catalogue.
  kimi: { cacheRead: 0.1, shortLifetime: 300, shortWrite: 1 }
  # These three from the price list.
  kimi-k2: { cacheRead: 0.25 }
  kimi-k2-turbo: { cacheRead: 0.13 }
  kimi-k2-thinking-turbo: { cacheRead: 0.13 }
  kimi-k2-5: { cacheRead: 0.17 }
  kimi-k2-6: { systemInHistory: true }
  kimi-k2-7: { cacheRead: 0.2 }
  kimi-for-coding: { cacheRead: 0.2 }
  kimi-k3: { cachesUnmarked: [bedrock], systemInHistory: true }
  kimi-k3-1-pro: { inputPrice: 2 }
  kimi-k3-1-pro-highspeed: { cacheRead: 0.05, inputPrice: 4 }
  kimi-k3-2-flash: { cacheRead: 0.02, inputPrice: 0.3 }

  # platform.minimax.io/docs/api-reference/text-prompt-caching: from M2.1 on, in Anthropic's format too. The read
  # prices of M2.1 and M2.5 are from the price list.
  minimax-m2-1: &minimax { cachesUnmarked: [anthropic], cacheMinimum: 512, cacheRead: 0.1, shortLifetime: 300, shortWrite: 1 }
  minimax-m2-1-highspeed: { cacheRead: 0.05 }
  minimax-m2-5-highspeed: { cacheRead: 0.05 }
  minimax-m2-7: { cacheRead: 0.2 }
  minimax-m2-7-highspeed: { cacheRead: 0.1 }
  minimax-m3: { <<: *minimax, cacheRead: 0.2 }
  minimax-m3-1-flash: { cacheRead: 0.1, inputPrice: 0.15 }
  minimax-m4: { <<: *minimax, cacheRead: 0.0625, inputPrice: 0.8 }
  minimax-m4-highspeed: { inputPrice: 1.6 }

  # alibabacloud.com/help/en/model-studio/context-cache: the terms of the implicit cache, in Anthropic's format too.
  # Alibaba also takes `cache_control`, but a Qwen id does not say that Alibaba is the host, so none is sent.
  qwen-plus: &qwen { cachesUnmarked: [anthropic], cacheMinimum: 1024, cacheRead: 0.2, shortLifetime: 300, shortWrite: 1 }
  qwen-max: *qwen
  qwen3: *qwen
  qwen3-7-max: { inputPrice: 2.5 }
  qwen3-8: { cacheRead: 0.125 }
  qwen3-8-flash: { cacheRead: 0.11, inputPrice: 0.15 }
  qwen3-8-max: { inputPrice: 2 }
  qwen4: { <<: *qwen, cacheRead: 0.05 }
  qwen4-max: { inputPrice: 1.5 }
