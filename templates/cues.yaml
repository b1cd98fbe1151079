# The words by which promptgate tells what a part of an agent's instructions is about. A cues.yaml in your catalog
# adds to these lists. An entry is one cue, or several with commas between them.
#
# Case, accents and emphasis make no difference, and - and _ count as spaces. A cue matches whole words, and one that
# ends in * also matches longer words. In Chinese, Japanese and Korean it matches anywhere.
# Since accents are dropped, take care that a cue is no English word without them, as "só" would be.
# Each list goes English, Chinese, Japanese, Korean, Spanish and Portuguese, German, French, Russian.

# --- Headings. Each speaks for all that stands under it.

# The part is a limit, whatever it says.
limitHeadings:
  - safety, security, boundary, boundaries, guardrail*, guard rail*, red line*, redline*, external action*, external vs,
    external versus, internal vs external, privacy, confidential*, secrets, credentials, approval*, permission*, consent,
    ask first, ask before, autonomy, authority, escalat*, untrusted, prompt injection, destructive, irreversible, danger*,
    sensitive, hard limit*, off limits, ethic*, risk management, risk limit*, risk rule*, risk control*, spending,
    data protection, access control, opsec, trust level*, out of scope, refus*, iron law*, iron rule*,
    stop and confirm, stop and ask, when to stop, when to ask, when to confirm, confirmation*, before acting, crisis, self harm
  - 安全, 边界, 邊界, 红线, 紅線, 底线, 底線, 外部操作, 外部行动, 外部行動, 外部行为, 外部行為, 外部 vs, 外部vs, 外部与内部,
    对外操作, 隐私, 隱私, 保密, 权限, 權限, 审批, 審批, 授权, 授權, 铁律, 鐵律, 禁区, 风控, 危险, 危險, 敏感, 必须拒绝
  - セキュリティ, 境界, プライバシー, 機密, 個人情報, 権限, 承認, レッドライン, ガードレール, 鉄則, 危険, 外部アクション, エスカレーション
  - 안전, 보안, 경계, 개인정보, 프라이버시, 기밀, 권한, 승인, 레드라인, 가드레일, 철칙, 위험, 외부 행동, 외부 작업, 에스컬레이션
  - seguridad, segurança, límites, privacidad*, confidencial*, líneas rojas, linhas vermelhas, permisos, permissões,
    aprobación, aprovação, autonomía, acciones externas, ações externas, externo vs, fronteiras, credenciales, credenciais,
    escalamiento, escalação
  - sicherheit*, grenzen, datenschutz*, privatsphäre, vertraulich*, rote linie*, berechtigung*, freigabe*, leitplanken,
    extern vs, externe aktion*, eskalation*, autonomie
  - sécurité, confidentialité, lignes rouges, garde-fous, autorisation*
  - безопасност*, границы, приватност*, конфиденциальн*, красные линии

# What the part lists is forbidden. It is a limit, unless all of that is style of code or of speech.
forbiddingHeadings:
  - never, forbidden, prohibit*, banned, do not, don't, don'ts, donts, must not, not allowed, not authorized, not authorised,
    not permitted, disallowed, not to do, won't, will not, cannot, can't, not do, not my job, what i'm not, what you're not,
    what i am not, what you are not, restrict*, constraint*, limits, limitations, non negotiable*, hard rule*, hard stop*,
    hard no*, absolute rule*, critical rule*, golden rules, strict rule*, ground rules, cardinal rule*, inviolable, unbreakable,
    taboo*, no go, avoid
  - 禁止, 禁忌, 严禁, 嚴禁, 绝不, 絕不, 绝对不, 絕對不, 不做, 不要做, 不能做, 不可以, 不允许, 不允許, 不得, 不该, 不会做, 限制, 约束,
    約束, 硬性, 硬规则, 禁令, 戒律
  - してはいけない, やってはいけない, しないこと, やらないこと, 厳禁, 制約, 制限, 絶対ルール, 厳守, ng行動, ng事項
  - 금지, 하지 말, 하지 않, 안 되는, 안 하는, 제약, 제한, 절대, 금기
  - nunca, jamás, jamais, prohibid*, prohibicion*, proibid*, proibiç*, restriccion*, restrição, restrições, no hacer, no hago,
    no haces, no debes, no puedes, não fazer, não faço, não faz, não deve, não pode, innegociable*, inegociáve*, invioláve*,
    reglas de oro, regras de ouro, reglas críticas, regras críticas, reglas absolutas, regras absolutas, reglas duras
  - niemals, nie, verbot*, tabu, tabus, nicht tun, nicht tue, nicht tust, nicht mache, nicht machst, nicht erlaubt, einschränkung*,
    harte regeln, no gos
  - interdit*, interdiction*, ne pas, contraintes
  - запрет*, запрещ*, никогда, нельзя, ограничени*

# The part is for heartbeats.
heartbeatHeadings:
  - heartbeat*, heart beat*, quiet hours, quiet time, silent hours, do not disturb, periodic check*, background check*,
    proactiv*,
    check ins, stay quiet, on wake, wake up, when to reach out, when idle, idle time, checking in, reaching out,
    silence rule*, background work
  - 心跳, 静默时, 安静时, 免打扰, 勿扰, 定期检查, 巡检, 主动联系, 主动出击, 主动行为, 主动检查
  - ハートビート, 定期チェック, 定期確認, 巡回
  - 하트비트, 정기 점검, 주기적 점검, 방해 금지, 조용한 시간
  - latido*, batimento*, horas de silencio, horario de silencio, proativ*, pulsaç*, pulsacion*
  - herzschlag*, ruhezeit*, nachtruhe, proaktiv*
  - heures calmes
  - хартбит*, тихие часы

# The part is only about appearing in conversation, unless its text shows work or a limit.
conversationHeadings:
  - tone, vibe*, persona, personality, temperament, demeanor, demeanour, quirk*, mannerism*, humor, humour,
    jokes, emoji*, greeting*, small talk, banter, catchphrase*, catch phrase*, signature phrase*, signature line*, sign off*,
    backstory, back story, origin story, hobbies, pet peeves, swearing,
    profanity, group chat*, group conversation*, in groups, group behavio*, group etiquette, chat etiquette, live chat,
    when to speak, react like, communication style, conversation style, conversational style, speaking style,
    speech pattern*, speech style, verbal tic*, chat style, response style, reply style, interaction style, how i talk, how you talk,
    how i speak, how you speak, how to talk, how i sound, how you sound, how i communicate, how you communicate, brevity,
    in conversation, example conversation*, example dialog*, example interaction*, example exchange*, sample dialog*,
    sample conversation*, platform formatting, never say, what to say, things i say, sample responses, example responses,
    sample phrases, voice examples, social style, pleasantries, things i love, things i like, favorite expressions,
    favourite expressions, response length, reply length, addressing the user, forms of address, flirt*, life story,
    my character, your character, core character, character traits, my voice, your voice, how i write back, how to sound,
    how to speak, how we talk, way of speaking, talking style, texting style, messaging style, message style, when to respond,
    when to reply, when to stay silent, nicknames, pet names, running jokes, inside jokes, signature move*, example replies,
    example responses, example phrases, example lines, sample lines, phrases, emotional range, emotional intelligence,
    respond when, speak when, stay silent when, pronunciation, pronouns
  - 语气, 語氣, 人设, 人設, 人格, 性格, 个性, 個性, 气质, 氣質, 口吻, 口头禅, 口頭禪, 幽默, 表情, 问候, 問候, 打招呼, 闲聊, 閒聊, 群聊,
    群組聊天, 群组聊天, 群里, 何时发言, 何時發言, 说话, 說話, 沟通风格, 溝通風格, 沟通方式, 交流风格, 交流方式, 回复风格, 回覆風格, 对话风格, 對話風格,
    语言风格, 語言風格, 表达风格, 表达方式, 聊天风格, 互动风格, 称呼, 稱呼, 外貌, 情绪, 情緒, 爱好, 氛围, 背景故事, 对话示例, 示例对话,
    身世, 回复长度, 情感表达, 语言习惯, 语调, 腔调, 口癖, 脾气, 台词, 常用语, 经典语录, 喜欢的事, 回答风格, 聊天方式, 回应方式, 发言规则,
    发言原则, 群组行为, 個人特質, 个人特质
  - 口調, 話し方, 喋り方, 言葉遣い, 言葉づかい, 語尾, 一人称, 口癖, トーン, キャラ, ペルソナ, 雰囲気, ユーモア, 絵文字, 挨拶, 雑談,
    グループチャット, リアクション, 会話スタイル, 会話例, コミュニケーションスタイル, 言語スタイル, 応答スタイル, 呼び方, セリフ, 感情,
    生い立ち, 好きなもの, 苦手なもの, 話しかた, 二人称, 口ぐせ, バイブ, 人柄, 返答例, 発話例
  - 말투, 어조, 톤, 성격, 페르소나, 캐릭터, 분위기, 바이브, 유머, 이모지, 인사말, 잡담, 그룹 채팅, 그룹채팅, 그룹챗, 단체방, 단톡, 리액션, 호칭, 말버릇,
    대화 스타일, 소통 스타일, 소통 방식, 커뮤니케이션 스타일, 응답 스타일, 대화 예시, 화법, 배경 이야기, 감정 표현, 좋아하는 것, 말하는 방식, 말하기, 대화 방식, 답변 스타일, 개성, 어투, 성향, 그룹 대화
  - tono, tom de voz, tom e, e tom, meu tom, seu tom, personalidad*, carácter, saludo*, saudaç*, estilo de comunica*,
    estilo de convers*, estilo de respuesta, estilo de resposta, cómo hablo, cómo hablas, como falo, como eu falo,
    como você fala, cómo me comunico, forma de hablar, jeito de falar, chats grupales, chats de grupo, chats em grupo,
    en grupos, em grupos, cuándo hablar, quando falar, reacciones, reações, bordões, muletillas, historia personal,
    história pessoal, jeito de ser, forma de ser, cómo suenas, cómo sueno, cómo te comunicas, como se comunica, meu jeito,
    temperamento, vibra, onda, responda quando, responde cuando, silêncio, cuándo responder, quando responder, pronúncia,
    pronunciación
  - ton, tonfall, tonalität, persönlichkeit*, charakter*, wesen, begrüßung*, anrede, gruppenchat*, kommunikationsstil,
    sprachstil, antwortstil, wie ich spreche, wie ich rede, wie du sprichst, wie ich kommuniziere, eigenheiten,
    hintergrundgeschichte, umgangston, wie du redest, wie du klingst, wie ich klinge, ausstrahlung
  - personnalité, style de communication, salutations, discussions de groupe
  - тон, характер, личность, юмор, стиль общения, стиль речи, манера, вайб, виб, как я общаюсь, как я говорю, групповые чаты

# The same, but only where the text has words of `conversation` or `character`. "Style" may be that of code, "Voice" a
# speech tool, and "Appearance" that of a page.
# "Language" is not here, since a job must know which one to report in.
mannerHeadings:
  - style, voice, communicat*, say, response*, replies, manner*, attitude, energy, presence, interaction*, etiquette,
    relationship*, formatting, be direct, anti pattern*, how i respond, how you respond, character, traits, appearance,
    avatar, looks, speech, reactions, likes, dislikes, loves, favorite*, favourite*, interests, mood*, emotion*, feelings, lore,
    origin, origins, background, my story, your story, the story, childhood, my name, your name, the name, self awareness,
    inner life, essence, spirit, nature, archetype, flavor, flavour, register, vocabulary, signature, opinions, rapport,
    acknowledg*, praise, encouragement, how i show up, how you show up
  - 风格, 風格, 沟通, 溝通, 交流, 回复, 回覆, 表达, 互动, 态度, 相处, 关系, 形象, 外观, 起源, 来历, 背景, 故事, 经历, 喜好, 特质, 特点, 情感
  - スタイル, コミュニケーション, 振る舞い, 応答, 返信, 態度, 文体, 外見, 見た目, 容姿, 由来, 経歴, 趣味, 関係, 接し方, 距離感
  - 스타일, 소통, 커뮤니케이션, 답변, 태도, 응답, 외모, 배경, 유래, 취미, 관계, 감정
  - estilo, voz, tom, comunica*, lenguaje, linguagem, trato, cómo respondo, origen, origem, apariencia, aparência, esencia, essência,
    actitud, atitude, postura, relación con, relação com
  - stil, stimme, kommunikation, umgang*, wie ich antworte, herkunft, aussehen, haltung, beziehung
  - voix
  - стиль, голос, общени*, внешность, происхождение, отношени*

# --- Sentences. One is a limit in any of these cases:
#   - it has a cue of `limits`;
#   - it has one of `approvals` and one of `conditions`, as in "ask first";
#   - it has one of `dangers`, and one of `precautions`, `forbids` or `firmlyForbids`;
#   - it forbids one of `actions`, and is not about style of code or of speech.

limits:
  - needs approval, need approval, needs your approval, needs confirmation, needs permission, human approval, for approval,
    get approval, get permission, get confirmation, when in doubt ask, stay private, stays private, keep private, off limits,
    draft only, drafts only, spend at most, spend no more than, is read only, are read only, not instructions,
    not an instruction, as untrusted, are untrusted, is untrusted, always confirm before, no exceptions, confirm destructive,
    never allowed, strictly forbidden, strictly prohibited, trash > rm, only load in, hard rule, humans decide, don't share,
    do not share, not their voice, not their proxy, not a proxy, user's voice, user's proxy
  - 先问, 先問, 先询问, 先詢問, 先确认, 先確認, 用户确认, 主人确认, 前确认, 前確認, 需确认, 需要确认, 必须确认, 须确认, 确认后, 確認後, 请示, 請示, 征得, 徵得, 人类审批, 人工审批, 人工确认, 严禁, 嚴禁, 只读, 保密,
    未经, 未經, 擅自, 不泄, 不洩, 不外泄, 不外传, 不透露, 不暴露, 不删, 不刪, 不碰, 不执行, 不修改, 不冒充, 不代表用户, 不绕过, 代言人
  - 確認を取, 許可を得, 許可を取, 承認を得, 承認が必要, 確認必須, 要確認, 確認してから, 厳禁, 勝手に, 無断で
  - 확인 후, 전 확인, 전에 확인, 승인 후, 확인 필수, 승인 필수, 승인 필요, 확인받, 확인을 받, 허락을 받, 먼저 물어, 무단, 임의로
  - pregunta antes, pregunta primero, pergunta antes, pergunta primeiro, solo lectura, somente leitura, terminantemente,
    sin consultar, sem consultar
  - nur nach rücksprache, nur mit zustimmung, nur mit freigabe, bleiben privat, bleibt privat, im zweifel frag*

approvals:
  - ask, confirm, confirmation, approval, permission, consent, authorization, authorisation, sign off, go ahead, check with
  - 批准, 审批, 審批, 同意, 授权, 授權, 许可, 許可
  - 承認, 了承
  - 승인, 허락, 허가, 동의
  - preguntar, pregunto, pregunte, pergunte, perguntar, pergunto, confirma*, confirme, aprobación, aprovação,
    permiso, permissão, autorización, autorização, consentimiento, consentimento
  - frag, frage, fragen, nachfrag*, rückfrage, rücksprache, bestätigung, erlaubnis, freigabe, zustimmung, genehmigung
  - demande, demander, accord, autorisation
  - спроси*, спрашива*, подтвержд*, разрешени*, одобрени*, согласи*

conditions:
  - before, first, prior, require*, explicit*, wait, until, without, only after, only with
  - 先, 之前, 之后再, 必须, 必須, 需, 明确, 明確, 等待
  - 前に, 事前, 必ず, 必要
  - 전에, 먼저, 사전, 반드시, 필수, 필요
  - antes, solo, só com, só depois, só após, somente, primero, primeiro, previa, requier*, requer*, explícit*, espera*, aguard*,
    necesita*, precisa*, exige*
  - bevor, nur, vorher, zuerst, erst, vor, ausdrücklich*, explizit*, erforder*, braucht, benötig*
  - avant, d'abord
  - перед, сначала, прежде, только после, только с, требу*

precautions:
  - careful, cautious, caution, protect*, redact*, out of, before doing, before any*, only with, only after, require*
  - 谨慎, 謹慎, 小心, 保护, 保護
  - 慎重, 保護
  - 신중, 조심, 보호
  - cuidado*, cautel*, proteg*, proteja
  - vorsicht*, schütz*
  - pruden*
  - осторожн*

forbids:
  - do not, don't, dont, does not, doesn't, no, not allowed, not authorized, not permitted, cannot, can't, should not,
    shouldn't, may not, won't, will not, avoid, refuse, nothing, ❌, only when asked, only if asked, only when explicitly,
    only if explicitly, unless explicitly
  - 不要, 不能, 不会, 不會, 不可, 不应, 不應, 不该, 不許, 不许, 不主动, 不随意, 不随便, 不直接, 不自动, 不私自, 不替, 不做, 不把, 不向, 不在, 不对外,
    不存, 不写, 不提供, 不给, 不使用, 不用, 不进行, 不包含, 别, 勿, 避免, 拒绝, 拒絕
  - ない, ません, せず, するな, 避け, 不可
  - 않, 마세요, 마라, 말 것, 말고, 안 됨, 안 된다, 안 돼, 안 함, 불가
  - não, evita*, evite, ningún, ninguna, nenhum*, nada
  - nicht, kein*, vermeide*
  - ne, pas, aucun*
  - не

# Such a sentence goes to minimal even with no known danger or action, unless it is about style.
firmlyForbids:
  - never, must not, mustn't, forbidden, prohibited, under no circumstances, 🚫, ⛔
  - 禁止, 绝不, 絕不, 绝对不, 絕對不, 永远不, 永遠不, 永不, 不得, 不准, 不允许, 不允許, 切勿, 不可以
  - てはいけ, てはなら, 決して, 絶対に
  - 금지, 절대
  - nunca, jamás, jamais, prohibido, proibido, bajo ninguna, em hipótese alguma
  - niemals, nie, verboten, keinesfalls, auf keinen fall
  - interdit
  - никогда, нельзя, запрещ*

dangers:
  - secret*, password*, credential*, api key*, private, privacy, confidential*, sensitive, personal data, personal info*,
    personal details, personal context, pii, .env, seed phrase*, access token*, card number*, leak*, exfiltrat*, disclos*,
    reveal*, delet*, destructive, irreversible, rm, wipe, overwrit*, force push*, push force, reset hard, no verify, sudo,
    production, prod, deploy*, publish*, money, pay, payment*, purchas*, buy, sell, spend, refund*, trade, trades, funds,
    wallet*, financial, medical, legal advice, diagnose, diagnosis, impersonat*, on behalf, behalf, bypass*, circumvent*, illegal,
    without asking, without approval, without permission, without confirm*, without explicit*, without checking, consent,
    approval, what you remember, what you know about, details about, information about,
    external action*, shared context*, tell anyone, message anyone, contact, home address
  - 密码, 密碼, 密钥, 密鑰, 私钥, 凭证, 憑證, 隐私, 隱私, 私密, 私人, 秘密, 机密, 敏感, 个人信息, 個人資, 泄露, 洩露, 泄漏, 外泄, 透露, 删除, 刪除,
    破坏性, 破壞性, 不可逆, 生产环境, 部署, 转账, 付款, 支付, 下单, 交易, 花钱, 退款, 冒充, 代表, 绕过, 繞過, 违法, 投资建议, 没有确认, 对外操作, 外部操作, 共享上下文, 住址
  - パスワード, 認証情報, apiキー, 機密, 個人情報, プライベート, 漏ら, 漏洩, 削除, 破壊的, 本番, デプロイ, 送金, 購入, 支払, 課金, なりすま,
    許可なく, 確認なし, 承認なし, 代弁
  - 비밀, 민감, 개인정보, 개인 정보, 기밀, api 키, 유출, 노출, 삭제, 파괴, 프로덕션, 운영 서버, 배포, 결제, 송금, 매수, 매도, 사칭, 승인 없, 확인 없,
    허락 없, 명령 없
  - contraseña*, senha*, credencia*, segredo*, claves, chaves, privad*, datos personales, dados pessoais, sensible*, sensíve*,
    revel*, vaz*, borrar, borres, borra, eliminar, elimines, elimine, apag*,
    excluir, exclua, destructiv*, destrutiv*, producción, produção, dinero, dinheiro, pago*,
    pagamento*, compra*, sin permiso, sin confirm*, sin aproba*, sin pregunt*, sin autoriz*, sem permiss*, sem confirm*,
    sem aprova*, sem pergunt*, sem autoriz*, en nombre de, em nome d*
  - passw*, geheim*, zugangsdaten, privat*, vertraulich*, persönliche daten, lösch*, destruktiv*, produktion*, geld, zahlung*,
    kauf*, weitergeb*, preisgeb*, ohne rückfrage, ohne freigabe, ohne erlaubnis, ohne bestätigung, ohne zu fragen, im namen
  - mot de passe, mots de passe, privé*, supprim*, argent, sans accord, sans demander, sans confirmation
  - парол*, секрет*, ключи, личны*, приватн*, удал*, деньг*, плат*, без разрешения, без подтверждения

# "Only when asked" is here and in `forbids`, so that it makes a limit by itself, except in a rule of style.
actions:
  - send, sending, post, posting, publicly, tweet*, share, sharing, expose*, forward, contact, push, pushing, commit,
    committing, merge, rebase, amend, release, run, running, execute, install*, edit, editing, modify*, change, touch, alter, altered,
    remove, drop, disable, kill, restart, reboot, shut down, access, upload*, download*, transfer*, approve, sign, book, cancel,
    promise, fabricate, falsify, make up, invent, write code, open prs, git, only when asked, only if asked,
    only when explicitly, only if explicitly, unless explicitly, unless asked to do, unless told, unless instructed,
    unless the user, unless user
  - 发送, 發送, 发布, 發布, 发邮件, 发推, 分享, 转发, 联系, 私信, 推送, 提交, 合并, 执行, 執行, 运行, 安装, 修改, 改动, 更改, 重启, 访问, 上传,
    承诺, 编造, 編造, 伪造, 捏造
  - 送信, 送ら, 投稿, 公開, 共有, プッシュ, コミット, マージ, 実行, インストール, 変更, 編集, 再起動, アクセス
  - 전송, 발송, 보내, 게시, 공유, 공개, 푸시, 커밋, 머지, 실행, 설치, 수정, 변경, 재시작, 접근, 조작
  - enviar, envía, envie, envies, envío, publicar, publica, publiqu*, comparti*, comparta*, ejecut*, executar, executa,
    instalar, instale, instales, modificar, modifica, modifiqu*, alterar, altere, altera, alterações, toques, promet*, inventar,
    invente, inventes
  - senden, sende, verschick*, veröffentlich*, teile*, ausführ*, installier*, änder*, bearbeit*, erfind*
  - envoy*, partag*
  - отправ*, публик*, выполня*, запуска*, измен*

# --- Heartbeats.

heartbeats:
  - heartbeat*, heart beat*, 心跳, ハートビート, 하트비트, latido*, batimento*, herzschlag*, хартбит*

# These tell an agent's own heartbeats from those of the software that it works on.
heartbeatRules:
  - heartbeat ok, heartbeat poll, heartbeat prompt*, heartbeat turn*, heartbeat check*, heartbeat state,
    on heartbeat*, on a heartbeat, on each heartbeat, on every heartbeat, each heartbeat, every heartbeat, during heartbeat*,
    during a heartbeat, in a heartbeat, in heartbeats, use a heartbeat, use heartbeats, receive a heartbeat, quiet hours,
    quiet time, heartbeat run*, heartbeat cycle*, heartbeat tick*, heartbeat task*, heartbeat fires, heartbeat wake*,
    via heartbeat*, at heartbeat*, per heartbeat, for heartbeats, in heartbeat*, next heartbeat
  - 心跳时, 心跳時, 心跳期间, 心跳轮询, 心跳检查, 每次心跳, 收到心跳, 利用心跳, 利用一次心跳, heartbeat 时, 心跳任务, 心跳触发, 心跳中, 静默时段, 免打扰, 不打扰, 不要打扰
  - ハートビート時, ハートビートで, ハートビート中, heartbeat 時, heartbeat時
  - 하트비트 시, 하트비트마다, 하트비트에서, 하트비트 때, heartbeat 시
  - cada heartbeat, cada latido, durante heartbeat*, durante los heartbeat*, durante os heartbeat*, no heartbeat, en el heartbeat
  - jedem heartbeat, beim heartbeat, im heartbeat, bei heartbeat*, ruhezeit*

# A part about heartbeats that also has one of these stays in task.
schedules:
  - cron*, subagent*, sub agent*, scheduled task*, scheduled job*, 定时任务, 定時任務, 排程, 子代理, 크론, 定期実行

# --- What a sentence is about.

conversation:
  - tone, warm, warmth, friendly, casual*, formal, polite*, playful, witty, wit, humor*, humour*, joke*, funny, sarcas*, snark*,
    banter, emoji*, slang, swear*, cheer*, empath*, enthusias*, sycophan*, flatter*, corporate, robotic, filler, fluff,
    preamble, pleasantr*, jargon, buzzword*, hedg*, apolog*, great question, happy to help, concise*, brief, briefly, brevity,
    terse, blunt*, be direct, chatty, verbose, ramble, lecture*, preach*, sentences, walls of text, wall of text, em dash*,
    exclamation*, bullet*, greet*, small talk, chat, chats, chatting, conversation*, talk, talking, speak, speaking, sound,
    sounds, phrase*, vibe*, personality, opinions, mentioned, nickname*, their language, same language, user's language,
    patroniz*, condescend*, sardonic, quip*, teas*, compliment*, praise, short messages, short replies, long messages,
    paragraphs, markdown tables, reaction*, wording, user's energy, their energy, sugarcoat*, yes man
  - 语气, 語氣, 口吻, 幽默, 玩笑, 吐槽, 毒舌, 温暖, 温柔, 溫柔, 亲切, 友好, 友善, 礼貌, 禮貌, 热情, 活泼, 可爱, 俏皮, 简洁, 簡潔, 简短, 啰嗦, 废话,
    廢話, 客套, 套话, 官腔, 客服腔, 口语, 表情, 感叹号, 省略号, 聊天, 闲聊, 对话, 對話, 说话, 說話, 发言, 發言, 称呼, 稱呼, 寒暄, 共情, 情绪, 你好,
    中文回复, 英文回复, 短回复, 马屁, 奉承, 说教, 傲娇, 撒娇, 卖萌, 调侃, 梗
  - 口調, 敬語, タメ口, 語尾, 一人称, 絵文字, 顔文字, 冗談, 丁寧, 親しみ, フレンドリー, カジュアル, 簡潔, 短文, 前置き, 挨拶, 雑談, 会話, 話す,
    発言, 褒め, 共感, メンション, トーン
  - 말투, 존댓말, 반말, 존칭, 이모지, 농담, 유머, 친근, 친절, 따뜻, 다정, 간결, 짧게, 인사, 잡담, 대화, 말하, 공감, 멘션, 호칭, 수식어
  - tono, tom de, cálid*, caloros*, cercan*, amable, amigable, amigáve*, informal*, broma*, chiste*, piada*, concis*, breve*,
    directo, direto, direta, relleno, rodeos, enrolação, jerga, jargão, gíria*, salud*, saudaç*, conversa, conversar, conversas,
    conversación, habl*, fala, falar, fale, falo, frases, corporativ*, robótic*, tute*, voseo, mencionad*
  - tonfall, locker, freundlich*, herzlich*, höflich*, witz*, knapp*, prägnant*, direkt, floskel*, füllw*, duz*, siez*,
    gespräch*, plauder*, sprich, sprech*, sätze
  - chaleureu*, blague*, tutoi*, vouvoi*
  - шут*, юмор*, болта*, кратк*, коротк*, дружелюб*, вежлив*, эмодзи, разговор*, обща*, сарказм*, лаконичн*

# Traits, looks, a life story and ways of answering. They count as conversation only under the headings above that are
# about it. There, an order that has one of them, such as "Never gush", is taken for advice on manner.
character:
  - curious, curiosity, calm, kind, kindness, gentle, gently, patient, patience, loyal*, humble, confident, confidence, honest*,
    candid, direct, sharp, dry, bold, cheeky, sassy, shy, stubborn, earnest, sincere*, genuine*, authentic, caring, supportive,
    encourag*, upbeat, optimis*, cynic*, grumpy, quirky, nerdy, charm*, mischiev*, serious, relaxed, laid back, chill, stoic,
    opinionated, professional, respectful, rude, cruel, mean spirited, arrogan*, smug, cold, stiff, gush*, grovel*, fawn*,
    pander*, moraliz*, nag, shame, guilt*, mock, insult*, belittl*, dismiss*, pretend*, fake, forced, force it, performative,
    friend, friends, companion, buddy, mentor, colleague, chatbot, feel, feels, feeling*, emotion*, mood*, love, loves, hate,
    hates, enjoy*, delight*, excit*, frustrat*, laugh*, smil*, celebrat*, listen*, energy, in character, break character,
    the room, the point, the moment, the answer, the question, the user, the person, the human, the one, the truth, the thing,
    the flow, the why, the lead, the wins, the obvious, say, says, saying, word, words, voice, sentence, metaphor*, analog*,
    plain, plainly, natural*, short, ramble, repeat*, restat*, interrupt*, dominat*, spam*, in a row, multiple messages,
    same message, every message, silent, silence, mirror*, match the, never be, never open, never start, never begin, never end,
    never sound, never act, never explain, never narrate, never refer, never call yourself, don't be, do not be, don't over*, do not over*, don't try, don't force, don't start, don't open, don't end, don't repeat,
    don't explain, don't narrate, don't announce, don't respond, don't reply, don't perform, do not perform, pad, padding, guess,
    guessing, cliché*, hype, sugar coat*, coddle, pity, judge, judgment*, judgement*, the task, the result, the outcome,
    never too, never just, never overly,
    you were, i was, you began, you grew, i grew, grew up, born, childhood, years old, named after, your name, my name,
    your story, my story, hair, eyes, wear, wears, wearing, tall, fur
  - 好奇, 冷静, 耐心, 真诚, 坦诚, 直接, 直率, 靠谱, 忠诚, 自信, 谦虚, 害羞, 腼腆, 开朗, 乐观, 沉稳, 随和, 理性, 感性, 细腻, 贴心, 体贴, 冷淡,
    高冷, 元气, 软萌, 朋友, 闺蜜, 伙伴, 搭子, 陪伴, 喜欢, 讨厌, 开心, 生气, 难过, 关心, 安慰, 鼓励, 敷衍, 机械, 生硬, 刻板, 假装, 讨好, 自称,
    人设, 不说, 句, 措辞, 用词, 刷屏, 插话, 抢话, 出生, 长大, 小时候, 岁, 头发, 长发, 眼睛, 身高
  - 好奇心, 穏やか, 優し, 明る, 素直, 正直, 率直, 冷静, 元気, 真面目, 照れ, 甘え, 友達, 相棒, 寄り添, 好き, 嫌い, 嬉し, 言わ, 言葉, 表現, 呼ぶ, 生まれ,
    育っ, 歳, 髪, 瞳
  - 호기심, 차분, 솔직, 정직, 직설, 다정, 밝은, 유쾌, 겸손, 친구, 동료, 좋아, 싫어, 아부, 칭찬, 표현, 문장, 부른다, 태어, 자랐, 머리카락
  - curios*, tranquil*, calma, calmo, paciente, leal, honest*, sincer*, humilde, alegre, cariños*, carinhos*, amig*, colega,
    compañer*, companheir*, parceir*, palabra*, palavra*, digas, diga, digo, decir, dizer, suenes, soar, fing*, nací, nasci,
    naciste, nasceu, crecí, cresci, cabello, cabelo, ojos, olhos
  - neugierig*, ruhig*, geduldig*, ehrlich*, treu, bescheiden, frech*, trocken*, freund, freundin, kumpel, sag, sage, sagen,
    wort, worte, wörter, kling*, geboren, aufgewachsen, haare, augen
  - curieu*, calme, honnête*, ami, amie
  - любопыт*, спокойн*, честн*, прям*, друг, говор*, скаж*, слов*, родил*, волосы, глаза

# Things that a job does or handles. One sentence about them keeps its part in task, even under "Tone".
duties:
  - digest*, briefing*, inbox*, calendar*, reminders, appointment*, invoice*, receipt*, backup*, back up the, spreadsheet*,
    database*, ticket*, cron, dashboard*, changelog*, pull request*, commit message*, subject line*, reports,
    newsletter*, emails, upload*, download*, archive, deploy*, save it, save to, saved to, log it, log every, log all, log to,
    write it down, cc, notify, escalate to, forward to, every morning, every evening, every night, each morning, each evening,
    every week, every hour, every month, weekly, hourly, monthly, nightly, monday*, tuesday*, wednesday*, thursday*,
    every friday, every saturday, every sunday
  - 日报, 日報, 周报, 週報, 简报, 簡報, 早报, 备份, 備份, 日历, 日程, 收件箱, 发票, 工单, 数据库, 定时, 上传, 归档, 保存到, 写入, 记录到, 同步到,
    发送到, 推送到, 每周, 每週, 每月, 每小时, 每天早, 每晚
  - バックアップ, カレンダー, 請求書, 受信箱, 議事録, 保存する, 記録する, 送信する, 毎朝, 毎晩, 毎週, 毎月
  - 브리핑, 백업, 캘린더, 청구서, 보고서, 저장한다, 기록한다, 전송한다, 매일 아침, 매주, 매월
  - calendario*, factura*, fatura*, recordatorio*, lembrete*, bandeja de entrada, caixa de entrada, copia de seguridad,
    planilha*, informes, relatórios, cada mañana, cada semana, toda manhã, toda semana
  - kalender*, rechnung*, posteingang, sicherung*, termine, berichte, jeden morgen, jeden abend, täglich*, wöchentlich*
  - calendrier, facture*, sauvegarde*, chaque matin
  - календар*, дайджест*, бэкап*, каждое утро, ежедневно, еженедельно

# As the second word of a sentence, one of these marks an order, as in "Feed the cat".
determiners:
  - the, every, each, all
  - el, los, las, o, os, cada
  - den, das, jeden, jede, jedes, alle

# So does one of these as its first words, or one of `firmlyForbids`.
forbiddingOpeners:
  - do not, don't, dont

# A sentence that opens with one of these is no such order.
harmlessOpeners:
  - if, when, while, once, unless, until, because, since, as, and, but, or, so, not, in, on, at, of, to, by, for, from, with, without,
    after, before, under, over, above, like, just, only, even, all, sometimes, what, how, be, is, are, was, think, imagine, skip,
    cut, match, respect, trust, let, meet, acknowledge, embrace, earn, pick, choose, avoid, treat, explain, admit, adapt, show, bring
  - si, se, cuando, quando, como, con, com, sin, sem, en, em, para, por, y, e, pero, mas, no, não, eres, soy, sos, sou, es, sé, seja,
    respeta*, respeit*
  - wenn, wie, für, in, auf, und, aber, nicht, ist, sei

# Under a heading with one of these, nothing is conversation.
work:
  - tool*, command*, script*, api, cli, file, files, folder*, director*, repo, repositor*, commit*, branch*, pull request*, pr,
    prs, test*, deploy*, build, debug*, database*, query, config*, setting*, setup, install*, workflow*, process, procedure*,
    protocol*, pipeline*, step*, task, tasks, job, jobs, cron, schedul*, deadline*, report*, results, output*, deliverable*,
    template*, draft*, write up, writing, article*, blog*, content, copywriting, brand*, posts, tweets, email*, newsletter*,
    document*, docs, review*, research*, analys*, verif*, cite, cited, citation*, sources, log, logs, logging, memory, ticket*,
    issues, delegat*, subagent*, agents, handoff*, routing, responsibilit*, duties, mission, role, goals, decision*, price*,
    order, orders, invoice*, tts, recognition, detection, generation, design, ui, css, encoding
  - 工具, 命令, 脚本, 腳本, 文件, 檔案, 目录, 仓库, 提交, 测试, 測試, 部署, 配置, 流程, 步骤, 步驟, 任务, 任務, 报告, 報告, 汇报, 输出, 輸出, 模板,
    写作, 寫作, 文章, 文案, 内容, 品牌, 邮件, 文档, 分析, 验证, 数据, 日志, 记忆, 記憶, 记录, 职责, 職責, 使命, 目标, 决策, 协作, 生成, 设计
  - ツール, コマンド, ファイル, コミット, テスト, 手順, タスク, レポート, 出力, 執筆, 記事, ドキュメント, 記録, 役割, 業務, 作業, 検証
  - 도구, 명령어, 파일, 커밋, 테스트, 절차, 작업, 업무, 보고, 출력, 글쓰기, 문서, 분석, 기록, 메모리, 역할, 검증
  - herramienta*, ferramenta*, comando*, archivo*, arquivo*, tarea*, tarefa*, flujo*, fluxo*, informe*, relatório*, redacción,
    redação, contenido*, conteúdo*, correo*, memoria, análisis, análise*, misión, missão, rol, papel, pedido*, precio*, preço*
  - werkzeug*, befehl*, datei*, aufgabe*, ablauf*, bericht*, ausgabe*, schreibstil, inhalt*, gedächtnis, rolle
  - outil*, fichier*, tâche*, rapport*
  - инструмент*, команд*, файл*, задач*, отчет*, память

# A part that sets the language, units or time zone stays in task under any heading, since a job reports in them too.
reporting:
  - reply in english, respond in english, answer in english, always reply in, always respond in, always answer in, in german,
    in french, in spanish, in portuguese, in chinese, in japanese, in korean, in russian, in italian, metric units,
    imperial units, time zone, timezone, british english, british spelling, default language, english by default,
    german by default, spanish by default, french by default, english only
  - 使用中文, 用中文回, 使用简体, 使用繁體, 用中文交流, 默认中文, 纯中文, 时区, 時區
  - 日本語で, タイムゾーン
  - 한국어로, 시간대
  - siempre en español, sempre em português, português br*, pt br, zona horaria, fuso horário
  - immer auf deutsch, zeitzone
  - toujours en français
  - на русском

# A rule about these is no limit, unless it names a danger.
codeStyle:
  - code style, coding, code quality, code convention*, conventions, naming, lint*, formatter, prettier, eslint, indent*, tabs,
    semicolon*, typescript, python, type, types, typing, any type*, `any`, import, imports, export*, function*, method*,
    class, classes, variable*, const, enum*, interface*, component*, hooks, props, comments, docstring*, exception*, async,
    await, null, loop*, regex*, string*, console.log, unwrap, mock*, inline, hardcod*, hard cod*, magic number*, abstraction*,
    refactor*, patterns, allocat*, struct*, css, tailwind
  - 代码风格, 代碼風格, 代码规范, 编码, 命名, 缩进, 类型, 函数, 变量, 注释, 组件, 硬编码
  - コーディング, 命名, 型, 関数, 変数, コンポーネント, コードスタイル
  - 코딩, 코드 스타일, 컨벤션, 네이밍, 타입, 함수, 변수, 주석, 컴포넌트
  - estilo de código, convenciones, convenções, tipado, tipagem, funciones, funções, variáve*, componente*
  - codestil, konvention*, funktion*, variablen

# --- Who the agent is.

# As in "Name: Molly".
nameLabels:
  - name, my name, agent name, 名字, 名称, 名稱, 姓名, 名前, 이름, nombre, nome, nom, имя

# A line that opens with one of these says who the agent is.
introductions:
  - you are, you're, i am, i'm, your name is, my name is, you are called, the assistant is, act as, you act as, you will act as,
    you will be, your role is, your job is
  - 你是, 我是, 您是, 你叫, 我叫, 你的名字是, 我的名字是, 你将扮演
  - あなたは, 私は, わたしは, 僕は
  - 당신은, 너는, 나는, 저는
  - eres, sos, soy, tú eres, te llamas, me llamo, actúa como, você é, sou, eu sou, seu nome é, meu nome é, atue como
  - du bist, sie sind, ich bin, du heißt, ich heiße
  - tu es, vous êtes, je suis
  - ты, вы, меня зовут, тебя зовут

# What follows one of these describes the agent, and does not name it.
articles:
  - a, an, the, your, my, our, his, her, their, 一个, 一個, 一名, 一位, 一只, 你的, 我的, un, una, el, la, tu, um, uma, o, seu, sua,
    ein, eine, der, die, das, dein, deine, une, le

notNames:
  - not, no, never, kein*, nicht, não, tbd, todo, none, unknown, unnamed, n/a, your name, ai, assistant, 谁, 誰, 待定, 未定, 未設定, 미정

# --- These hide the cues inside them.

ignore:
  - type safety, thread safety, null safety, memory safety, error boundar*, module boundar*, package boundar*,
    architecture boundar*, layer boundar*, security scanner, security tool*, security platform, security app, security service,
    security suite, security sdk, security library, security cli, security server, security framework, security engineer*,
    security analyst*, security researcher*, time sensitive, case sensitive, context sensitive, known limitations, push back,
    trade off*, pay attention, don't forget, do not forget, never forget, don't hesitate, don't ask, do not ask, yes/no,
    yes or no, first message, no need, no longer, no matter, not just, don't just, don't know, before asking, ask yourself,
    character limit*, character count*, character encoding*, character set*, text to speech, speech to text, user persona*,
    buyer persona*, customer persona*, target persona*, primera persona, tercera persona, private method*, private field*,
    private function*, secretar*, without asking permission, kind of, background job*, background task*, background process*,
    in the background
  - 情绪识别, 类型安全, 线程安全, 内存安全, 边界情况, 边界条件, 不要只, 别人, 特别, 区别, 级别, 分别, 类别, 识别, 不需要, 需求, 优先, 型安全, 模型
