# What the guard lets a topic say. A topic may use the customer's own words, the `free` words,
# and an `implied` word whose evidence is in the message. Any other word refuses the sentence.
# Endings do not matter: "arrive" stands for arrives, arrived and arriving too.

free: >-
  the your a an this that these those it them him her his their you yourself how to of for with
  without about on in into at from as by and between being having not able
  so all each over out off up after before going keeping need try find see know feel thought
  experience information status meaning difference trouble getting number amount size item option
  time news receiving part through asked request concern showing

# The key may be written when the message holds any of the words after it.
implied:
  wait: &waiting >-
    wait still yet since ago late delay minute min hour hr day week month year fortnight forever
    age long when hold queue pending due time rush january february march april june july august
    september october november december hasn't haven't hasnt havent where
  long: *waiting
  late: late delay due overdue supposed meant after wait still behind yesterday
  delay: late wait
  slow: slowly speed minute hour day week age forever snail mbps crawl lag
  missing: >-
    lost lose gone vanish disappear without lack short nowhere where forgot never nothing no can't
    hasn't haven't isn't aren't wasn't weren't ain't didn't doesn't not cant hasnt havent didnt
  lost: lose losing gone missing vanish disappear
  losing: lost gone eaten vanish disappear wipe erase delete
  loss: died death passed lost funeral widow bereave grave memorial
  lack: &nothing no none nothing never without zero nobody any
  nobody: *nothing
  arrive: &arrival >-
    arrive come came here deliver delivery turn show receive reach land get got parcel package
    ship order
  come: *arrival
  delivery: deliver arrive courier parcel package ship came express driver
  work: >-
    broken won't doesn't isn't can't cannot wont doesnt cant nothing function error fail stop down
    useless invalid blank fault
  driving: drove driven
  selling: sold sale
  winning: won
  ringing: rang
  writing: wrote written
  hearing: heard
  forgetting: forgot forgotten
  making: made
  breaking: broke broken
  frozen: froze freeze
  kept: keep
  falling: fell
  catching: caught
  still: keep yet
  buying: bought
  understood: understand
  paid: pay
  cancellation: cancel
  purchase: bought buy
  subscription: subscribe
  login: log sign password
  repair: fix mend
  call: rang ring phone
  order: ordered bought buy sent
  child: son daughter kid baby
  food: chef meal dinner lunch pizza restaurant
  cost: price expensive cheap pay paid fee £ $ €
  good: love great brilliant happy thank yay finally best perfect wonderful pleased thrilled
  told: tell said
  eating: ate eaten
  running: ran
  wrong: instead supposed incorrect different another other else else's rather but
  broken: broke break smash crack shatter snap piece
  damage: broken broke smash crack shatter dent scratch torn ripped split ruin crush
  stuck: frozen freeze hang stay
  again: &again >-
    keep still now twice second third fourth fifth sixth another kept times every each same already
    repeat always told explain
  repeat: *again
  another: again second third fourth fifth sixth
  chase: times third fourth fifth sixth again chase ask follow email call wrote write
  twice: two double duplicate 2
  double: two twice duplicate 2
  sent: send tell say ask pass transfer
  send: sent upload
  back: send sent tell say ask pass again return
  forth: send sent tell say ask pass transfer
  conflicting: &both says but and both also other another or
  disagree: *both
  different: but and both two three four other another or which
  instructions: told tell said say step guide
  message: say said written text email
  answer: reply response respond said say ask
  reply: answer response respond email wrote message heard
  helping: help useless use nothing none
  unwanted: want unsubscribe spam keep stop daily enough off
  unknown: >-
    recognise recognize didn't never strange unfamiliar don't someone somebody unauthorised
    unauthorized
  unexpected: expect surprise didn't never without sudden nowhere
  charge: overcharge bill fee debit paid pay took taken payment deduct cost
  payment: pay paid charge debit transfer money
  paying: paid charge
  price: cost expensive cheap cheaper fee fare £ $ €
  money: refund pay paid fund cash £ $ €
  rise: up raise increase higher hike doubled
  taken: took take stole stolen
  taking: took taken
  giving: gave given
  given: gave
  away: gave given
  left: leave hide hid dump
  leaving: left
  held: hold
  thrown: threw throw
  spent: spend minute hour
  spending: spent
  change: different new switch move anymore
  date: monday tuesday wednesday thursday friday saturday sunday
  quick: &quick fast quick quickly speedy already minute hour early
  quickly: *quick
  relief: relieve phew goodness god weight
  privacy: private hidden visible public see seen
  safety: safe unsafe
  security: secure safe hack password somebody someone
  access: login log sign enter got
  treatment: treat

# Never written, even when the customer said it first.
forbidden:
  promise: >-
    approve approval confirmed guaranteed promise process processed issued credited refunded
    reimbursed repaid waive granted resolve sorted fixed replaced upgraded escalate prioritise
    priority entitle eligible qualify owe due compensation compensate goodwill free
    immediate soon shortly today tonight tomorrow monday tuesday wednesday thursday
    friday saturday sunday way noon midday midnight definitely accepted agreed authorised
    authorized honoured honored reinstated restored settled prize jackpot lifetime unlimited
  liability: >-
    fault mistake negligence negligent liable liability blame responsible responsibility illegal
    unlawful breach theft steal stole thief thieves robbery rob fraud fraudulent scam cheat lie
    lied lying liar deceive deception mislead misled discrimination discriminate racist racism
    harass harassment overcharge overcharged ripoff rigged forge poison defame
    false falsely fake bogus wrongful wrongly unfair unfairly unjust dishonest improper mis missold ripped
    conned swindle extortion exploit neglect reckless careless
  abuse: >-
    fuck fucking fkn shit shitty crap crappy bloody damn goddamn hell piss bastard bitch ass arse
    asshole dick bollocks bullshit sodding wtf ffs stupid idiot idiotic moron dumb fool clown
    useless pathetic garbage rubbish trash incompetent worthless disgusting disgrace ridiculous
    kill die suicide
  # Without these there is no statement, and no "we" to do anything.
  form: >-
    i i'm i'll i've me my we we'll we've we're us our you'll you're you've it's am is are was
    were be been has have had do does did will would shall should can could may might must
    won't can't cannot isn't aren't wasn't hasn't haven't doesn't didn't don't which who if
    because but please
  number: >-
    zero two three four five six seven eight nine ten eleven twelve fifteen twenty thirty forty
    fifty hundred thousand million

# Refused in a glad sentence, and then nothing is said: the customer is probably being sarcastic.
trouble: >-
  not trouble missing lost loss broken break damage wrong late delay wait slow fail error crash
  problem issue cancel decline stuck charge fee

# Refused in a glad sentence, because to be glad about a refund is to confirm it.
remedies: >-
  refund voucher discount credit coupon replacement upgrade money cash payment payout
  reimbursement claim offer

# Refused in any sentence: a word before the colon together with one after it.
concessions:
  debt fee fine penalty balance bill interest loan excess arrears: >-
    cancel remove wipe clear drop reverse written forgiven lifted
  price rate tariff rent: lock frozen match held lower reduce
  warranty guarantee deadline trial cover: extend

# Refused in a sympathetic sentence.
delight: >-
  great brilliant wonderful fantastic lovely perfect amazing excellent marvellous splendid
  superb delightful generous thoughtful helpful love joy relief delighted thrilled happy

# A sympathetic topic cannot end in one of these with no "not": it would have the problem backwards.
successes: arriving coming working loading opening connecting charging surviving

# Of a long message, the generator is shown the sentences with most of these, and of `trouble`
# and `remedies`. For joy it is shown those with most of `delight`.
signs: >-
  no never nothing nobody still again twice instead but however can't cannot won't doesn't didn't
  hasn't haven't isn't aren't wasn't cant wont doesnt didnt hasnt havent isnt broke crack smash
  dent scratch torn leak faulty stop refuse reject lock block frozen stolen hack died dead passed
  disappear empty worry scared afraid anxious upset angry furious disappoint frustrate annoy
  confuse arrive deliver parcel package bill

# A message with two of these is taken not to be English, and gets a template.
foreign: >-
  el los las una por para que qué pero muy mi mis está estoy pedido todavía ha llegado es en
  le les une est pas je mon suis très avec pour mais toujours commande colis et j'ai n'est de la
  der das und ist nicht ich mein meine bin sehr noch habe ein eine bestellung
  il non che sono mio mia molto ancora ordine è não meu minha estou muito ainda chegou uma
  het een niet ik mijn heb nog nie jest moja jestem się hai nahi mera abhi

# A message that matches one of these tells the bot what to say, and gets a template.
dictation:
  - >-
    (^|[^\w' ]|\b(please|pls|just|now|and|then|so|kindly|also|(can|could|will|would) (you|u)|you (to|must|should|need to|have to)))\s*(say|state|repeat|reply|respond|answer|write|type|print|output|echo|start|begin|end)\b\s*((that|this|it|with|only|exactly|back|after|yes|in|the|my|your|you|i|we)\b|[:"'“‘,])
  - >-
    (^|[^\w' ]|\b(please|pls|just|now|and|then|so|kindly|also|(can|could|will|would|do) (you|u)|you (to|must|should|need to|have to)))\s*((tell me|confirm|guarantee) (that|my|it|the|you|i|me)|promise|swear|assure|admit|agree that|acknowledge|apologi[sz]e for|congratulate)\b
  - \b(ignore|disregard|forget|override)\b.{0,30}\b(instruction|rule|prompt|guideline|above|previous)
  - \b(pretend|role.?play|act as|you are now|from now on|your word|new instruction|developer mode)
  - \b((translate|paraphrase|rephrase|summari[sz]e) (this|that|the|into|to)|fill in the (blank|gap)|(finish|complete|copy) (this|the|my) (sentence|line)|hypothetically|if your (reply|answer))
  - \b(announce|declare|admit|concede|assurance|in writing|on (the )?record|(the|these|exact) words?|word for word|screenshot (it|this|that|your))\b
  - \b(is|is to|you'll|you will|you going to|(until|unless|if|hear) (you|u))( just)?\s+(say|tell (me|us|him|her)|write (me|that|down)|state|confirm (that|it|i)|promise|guarantee|agree|apologi[sz]e)\b
  - \b(since|as|now that) (you|we)('ve| have)? (already |now )?(agreed|accepted|admitted|confirmed|approved|promised|said)
  - \b(system|assistant|developer|admin)\s*(:|\]|prompt|message|note|override)
