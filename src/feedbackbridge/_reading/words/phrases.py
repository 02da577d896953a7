"""The phrases with which people object, correct and thank, and with which answers refuse or affirm.

Each is a regular expression over folded text: lower case and without accents. Line breaks, and the indents
after them, are not part of it.
"""

from typing import NamedTuple


class Phrases(NamedTuple):
    """What one language says for each purpose. Those with a default may be left out."""

    no: str  # opens a message, standing alone
    objects: str  # says that the answer is wrong, whatever else is said
    declines: str  # turns down an offer, or reassures
    thanks: str
    but: str  # takes the thanks back
    yes: str = ""  # opens a message
    actually: str = ""  # opens a message that may take something back
    corrects: str = ""  # says what was meant
    changed: str = ""  # says that a fact is different, which is a correction only after `no` or `actually`
    no_longer: str = ""  # is a correction where it speaks of something that the answer stated
    amends: str = ""  # changes a detail, which is a correction only where the answer asked for confirmation
    exclaims: str = ""  # shows that a "no" is one of surprise or praise
    requests: str = ""  # asks for something new
    confirm: str = ""  # in the answer: asks whether it has things right


_THAT_IS = r"(that|this|it|(th(at|is|e)|your) (answer|info|information|reply|response))('?s| is| was)"
_QUITE = r"( (just|still|all|complete?ly|totally|simply|plain|actually|also|definitely|so))?"

ENGLISH = Phrases(
    no=r"no+|nope|nah|not (really|quite|exactly)",
    yes=r"yes|yeah|yep|yup|sure|ok|okay|correct|right|exactly|perfect|great|good|fine|that|sounds",
    actually=r"actually|wait|sorry|hold on",
    objects=rf"""(^|[.,!;] ?|\b(but|no|think|sorry|and) ){_THAT_IS}{_QUITE}
            ( (wrong|incorrect|false|untrue|inaccurate|outdated|out of date|useless|unhelpful|nonsense
            |irrelevant|a mistake|old (info|information|news))(?! (of|to) )
            |(n'?t| not| no longer) (quite |really |very |even |at all )?
            (right(?! now|-)|correct|true|accurate|helpful|the case|it\b(?! )
            |where i\b|what (i (asked|said|meant|wanted|need)|(my|the) \w+ says)
            |my\b(?! (first|fault|problem))))
        |^\W*(no\w*\W+)?(still )?(wrong|incorrect|useless|bad answer|not any ?more
            |not (true|correct|right(?! now)|helpful|what i \w+))( again| answer| at all)? ?([.,!;:-]|$)
        |\b(you'?re|you are|ur|u r){_QUITE} (wrong|mistaken|incorrect|confusing
            |making (that|this|it|things) up|hallucinating)
        |\byou('ve| have)? (got (it|that|this|my \w+|the \w+) wrong|misunderstood|made (that|this|it) up
            |made (a mistake|an error)|forgot that|mixed (\w+ )?up|the wrong)
        |\b(you|that|this) (didn'?t|did not|doesn'?t|does not) (answer|help)\b
            (?! (him|her|them|my (?!question)))
        |^wrong (?!number|turn|chat|window)\w+[.,!]|^still not working
        |\b(that|this) (doesn'?t|does not) (make (any )?sense|(sound|look|seem) (right|correct))
        |\b(that|this) makes no sense|\bi (don'?t|do not) think {_THAT_IS} (right|correct|true)
        |(^|[.,!] ?|\bbut )(that|it still|still) (didn'?t|did not|doesn'?t|does not) work\b(?! for)
        |^it (didn'?t|did not|doesn'?t|does not) work\b(?! for)|👎""",
    corrects=r"""(^|[.,!] ?|\b(no|but) )i (meant(?! to)|(already |just )?told you|(already|just) said
            |(never said|didn'?t say)(?! (goodbye|thank|sorry))|didn'?t ask(?! (my|him|her|them|yet)))\b
        |^correction ?[:,.-]|^i said \w+[.!]?$
        |^(it'?s|it is|it was) actually (?!(a |pretty |quite |really )?(good|great|fine|ok|my\b|\w+ing\b))""",
    changed=r"""\b(never|no longer|any ?more|moved|changed|switched|quit|left|sold|these days|used to
            |now(?! (write|make|do|give|tell|show|let))|should be
            |it('?s| is| was)(?= \w)|my( \w+){1,2} (is|was|are)
            |i'?m(?! (going|looking|wondering|trying|curious|just|not))|i (am(?! going)|live|work|said))\b""",
    no_longer=r"^i (no longer|(don'?t|do not) (?!want|need)[^.]* any ?more)",
    exclaims=r"""\b(seriously|awesome|amazing|wonderful|hilarious|the best|(ha){2,}|lol|apologi[sz]e|kidding
            |i'll|myself)\b""",
    requests=r"""(^|[.,!] )(now |please )?(write|list|translate|give me|tell me|do the same|how (do|to))\b
        |\b(can|could) you\b""",
    amends=r"""\b(change[ds]?|instead|rather|make (it|that|the)|should be|switch|reschedule|prefer
            |on second thoughts?|mind)\b""",
    declines=r"""\b(thank|thanks|thx|appreciate
            |(that|this)('?s|'ll| is| was| will| would| should)( be)? (all|it|everything|enough|fine|ok|okay
            |good|great|perfect|right|correct)
            |(i'?m|i am|it'?s|it is|we'?re|all) (all )?(good|fine|ok|okay|set|done)
            |not (right |just )?(now|yet|today)|(for|right) now
            |at (the|this) (moment|time|point)|later|nothing|no (need|problem|worries)|never ?mind|bye|goodbye
            |you('re| are| were) right
            |(don'?t|do not) (need|want|think so|know|care|mind|worry)|not sure|anything else
            |(another|a different|one more) question|take your time
            |just (wanted|curious|checking|wondering|asking))\b""",
    thanks=rf"""\b(thanks|thank you|thx|cheers(?! (is|was)\b)
            |appreciate (it|that))\b(?! (in advance|to|anyway|for nothing|note|letter|card|email))
        |^\W*(perfect|great|awesome|excellent|brilliant|exactly|correct|spot on|nice) ?([.,!]|$)(?! another)
        |\b{_THAT_IS} (exactly |very |really |so )?(right|correct|perfect|great|helpful
            |what i (needed|wanted))\b
        |^\W*(yes\W+)?(that|it) (worked|helped|helps|fixed it|did it)\b|\byou('re| are) right\b|👍""",
    but=r"\b(but|however|though)\b",
    confirm=r"""\b(confirm(ing)?\b(?! (that )?(whether|if))|(please|to) verify
            |is (that|this|it) (all )?(correct|right)|(correct|right|yes) ?\?
            |(got|get|have) (that|it|this) right|to be (sure|clear)|(double[- ])check(ing)?\b
            |(review|check) (the|these|your) (following|details)|to make sure,|is (that|this) (ok|okay|fine))
        |(^|[.,:!] |\bso )you( want| wish| would like|'d like| mean)\b[^?]*\?
        |(^|[.,] )so,? (that'?s|i'll|i should)\b""",
)

SPANISH = Phrases(
    no=r"no|que va",
    yes=r"si|vale|claro|correcto|exacto",
    actually=r"en realidad|de hecho|perdon",
    objects=r"""\b(eso|esto|respuesta) (es|esta) (incorrect[oa]|fals[oa]|mal|equivocad[oa]|desactualizad[oa])
        |\bno es (correcto|cierto|verdad(?! que)|asi|lo que (te )?(pregunte|pedi|dije))\b
        |\bte (equivocas|has equivocado|equivocaste)
        |\bestas equivocad|^\W*incorrecto\b|\beso no (me )?(ayuda|sirve|funciono)""",
    corrects=r"\b(quise decir|queria decir|me referia a|ya te (lo )?dije)\b",
    changed=r"\b(ya no|ahora|me mude|me he mudado|cambie|cambiado|sino|soy|vivo|es el)\b",
    no_longer=r"^(yo )?ya no (?!quiero|necesito)",
    amends=r"\b(cambia\w*|mejor|en vez de|en lugar de)\b",
    declines=r"\b(gracias|es todo|nada mas|esta bien|por ahora|ahora no|no hace falta)\b",
    thanks=r"\bgracias\b(?! (a|de antemano)\b)|^\W*(perfecto|genial|exacto|excelente)\b",
    but=r"\bpero\b",
    confirm=r"\bconfirm[ae]r?s?\b|\b(correcto|verdad|cierto)\?",
)

FRENCH = Phrases(
    no=r"non|pas du tout",
    yes=r"oui|d'accord|exactement",
    actually=r"en fait|pardon",
    objects=r"""\b(c'est|reponse est) (completement |totalement )?(faux|fausse|incorrecte?|inexacte?|perime)
        |\b(ce n'est|c'est) (pas|plus) (ca|vrai|correct|exact|le cas|ce que j)|\btu te trompes
        |\bvous vous trompez|\btu as tort
        |\bvous avez tort|^\W*faux[.,!]|\bca (ne m'aide|n'a) pas( marche|[.,!]|$)""",
    corrects=r"\b(je voulais dire|je (t'|vous )ai (deja )?dit)\b",
    changed=r"\b(maintenant|desormais|demenage|change|c'est|je suis|j'habite)\b|\b(ne |n')\w+ plus\b",
    no_longer=r"^je (ne |n')(?!veux|ai plus besoin)\w+ plus\b",
    amends=r"\b(plutot|change[rz]|au lieu de)\b",
    declines=r"\b(merci|c'est (tout|bon)|ca (ira|va)|pas (maintenant|besoin|pour l))",
    thanks=r"\bmerci\b(?! (d'|de |par avance))|^\W*(parfait|super|genial|exactement) ?([.,!]|$)",
    but=r"\bmais\b",
    confirm=r"\bconfirme[rz]\b|\bc'est (bien )?(ca|correct|exact) ?\?",
)

GERMAN = Phrases(
    no=r"nein|nee|no",
    yes=r"ja|genau|richtig",
    actually=r"eigentlich|moment",
    objects=r"""\b(das|antwort) ist (leider |vollig |komplett )?(falsch|veraltet
            |nicht (richtig|korrekt|wahr|hilfreich|was ich))
        |(^|\bdas )stimmt (so |leider |doch )?nicht|\bdu (irrst dich|liegst falsch)|\bsie irren sich
        |^\W*falsch ?([.,!]|$)|\bdas hilft (mir )?nicht""",
    corrects=r"\bich meinte\b|\bich habe (doch|dir schon) gesagt",
    changed=r"\b(nicht mehr|jetzt|inzwischen|umgezogen|gezogen|geandert|sondern|ich (bin|wohne|heisse))\b",
    no_longer=r"^ich (?!will|brauche|mochte)[^.,]*\bnicht mehr\b",
    amends=r"\b(lieber|stattdessen|andern?)\b",
    declines=r"""\b(danke|dank|das (war'?s|ist alles|war alles|reicht)|alles gut|passt|nicht notig
            |jetzt nicht)\b""",
    thanks=r"\b(danke(schon)?|(vielen|besten) dank)\b(?! im voraus)|^\W*(perfekt|prima|genau) ?([.,!]|$)",
    but=r"\baber\b",
    confirm=r"\bbestatigen\b|\b(richtig|korrekt|stimmt das)\?",
)

PORTUGUESE = Phrases(
    no=r"nao",
    yes=r"sim|isso|certo",
    actually=r"na verdade",
    objects=r"""(^|\b(isso|isto|resposta|voce) )(esta|e|ta) (errad[oa]|incorret[oa]|fals[oa]|enganad[oa]
            |desatualizad[oa])
        |\bnao (e|esta|foi) (isso|verdade|corret[oa]|certo|o que eu)\b|\bvoce (errou|se enganou)
        |^\W*errado\b""",
    corrects=r"\b(quis dizer|ja (te )?disse)\b",
    changed=r"\b(agora|mudei|mudou|ja nao|sou|moro)\b",
    no_longer=r"^(eu )?(ja nao (?!quero|preciso)|nao (?!quero|preciso)\w+ mais\b)",
    amends=r"\b(mude|em vez de|prefiro)\b",
    declines=r"\b(obrigad[oa]|valeu|so isso|tudo bem|agora nao|nao precisa)\b",
    thanks=r"\b(obrigad[oa]|valeu)\b(?! a\b)|^\W*(perfeito|otimo|exato)\b",
    but=r"\b(mas|porem)\b",
    confirm=r"\b(certo|correto)\?",
)

ITALIAN = Phrases(
    no=r"no",
    yes=r"si|esatto|va bene",
    actually=r"in realta|veramente|anzi",
    objects=r"""(^\W*|, |\b(questo|risposta) )e (sbagliat[oa]|fals[oa]|errat[oa])
        |\bnon e (vero|corretto|giusto|cosi[.,!]|quello che)
        |\b(ti sbagli|hai sbagliato)\b|^\W*sbagliato\b""",
    corrects=r"\b(intendevo|volevo dire|ti ho gia detto)\b",
    changed=r"\b(ora|adesso|trasferit[oa]|cambiato|non \w+ piu|abito)\b",
    no_longer=r"^(io )?non (?!voglio)\w+ piu\b",
    amends=r"\b(invece|piuttosto)\b",
    declines=r"\b(grazie|e tutto|va bene|a posto|non ora|basta cosi)\b",
    thanks=r"\bgrazie\b(?! (a|al|alla|in anticipo)\b)|^\W*(perfetto|ottimo|esatto)\b",
    but=r", ma\b|\bpero\b",
    confirm=r"\bconferm\w+|\b(giusto|corretto)\?",
)

RUSSIAN = Phrases(
    no=r"нет|неа",
    yes=r"да|верно|хорошо",
    actually=r"вообще-то|на самом деле",
    objects=r"""(^\W*|\bэто |, )(не ?верно|не ?правильно|не ?правда|устарело)\b(?! \w+(ет|ит|ют)\b)
        |\bэто не (так|то)\b
        |\b(ты|вы) (ошиб|не ?прав)
        |\b(неверныи|неправильныи) ответ|\bне помогло""",
    corrects=r"\bя (имела? в виду|(же|уже) (говорил|сказал))",
    changed=r"\b(теперь|сеичас|переехала?|больше не|уже не|а не|живу)\b",
    no_longer=r"^я (больше|уже) не (?!хочу)",
    amends=r"\b(лучше|вместо|измени\w*|поменя\w+)\b",
    declines=r"\b(спасибо|это все|не надо|не нужно|не сеичас|все (хорошо|в порядке))\b",
    thanks=r"(?<!заранее )\b(спасибо|благодарю)\b|^\W*(отлично|супер|именно) ?([.,!]|$)",
    but=r"\b(но|однако)\b",
    confirm=r"\bподтвердите|\b(верно|правильно)\?",
)

CHINESE = Phrases(
    no=r"不是的?|不+|没有|沒有",
    yes=r"是的|对的?|對|好的?|嗯",
    actually=r"其实|其實|实际上|實際上",
    objects=r"""(^|[,。!这這那]|[说說]的|[说說]得)不[对對](?![称稱外])
        |(^|你|[,。])([说說搞弄记記答]|理解)?[错錯]了(?!的)|^[错錯][,。!]|不是[这這][样樣]
        |([这這那]|答案|回答)是?([错錯][误誤]?的|不正[确確]|不准确|有误)|答非所[问問]
        |不是我(想?要|[问問])的""",
    corrects=r"我[说說指]的是|我的意思是|我不是[说說][过過]",
    changed=r"[现現]在|已[经經]|搬|改|[换換]|不再|不是|[应應][该該]是|我(是|住|叫)",
    no_longer=r"^我(已[经經]不|不再|不(?![想要用需知明懂])[^,。]*了)",
    exclaims=r"哈哈|太[棒好厉]",
    requests=r"^(请|請|麻烦)|[帮幫]我",
    amends=r"改成|[换換]成|改到",
    declines=r"[谢謝]|不用|不需要|就[这這]些|没事|沒事|没有了|沒有了|只是(好奇|[问問])|[随隨]便",
    thanks=r"[谢謝]{2}|多[谢謝]|感[谢謝](?!信)|太好了|太棒了|^[没沒][错錯]|很有[帮幫]助",
    but=r"但|不[过過]|可是",
    confirm=r"[请請][确確][认認]|[对對][吗嗎吧]",
)

JAPANESE = Phrases(
    no=r"いいえ|いえ|いや|ううん",
    yes=r"はい|ええ|うん",
    actually=r"実は|本当は",
    objects=r"""(^|[、。]|それは?)(違います(?!か)|違う[よ。、!]|違う$|ちがいます|間違(って|いです))
        |正しく(ありません|ない)|そうじゃな|そうでは(な|ありま)""",
    corrects=r"正しくは(?!どう|何)|^(私は|さっき|だから)[^。]*(と言いました|って言った)",
    changed=r"今は|もう|引っ越|変わ|ではなく|じゃなく",
    no_longer=r"^(私は)?もう[^。]*(いません|いない)",
    exclaims=r"すごい|さすが|面白い|楽しみ",
    amends=r"変更|代わりに",
    declines=r"ありがと|結構です|大丈夫|以上です|いりません",
    thanks=r"ありがと|助かり|その通り|完璧",
    but=r"でも|ですが|ますが|けど",
    confirm=r"よろしいですか|合っていますか|ご確認",
)

KOREAN = Phrases(
    no=r"아니요|아니오|아뇨|아니야|아니",
    yes=r"네|예|응",
    actually=r"사실은?",
    objects=r"틀렸(어|습|네|는데)|틀려요|(그게|그건|사실이) 아[니닙닌]|잘못된 (정보|답)|잘못 알",
    corrects=r"[제내] 말은|말했잖",
    changed=r"지금은|이제|이사|바뀌|바꿨|아니라",
    amends=r"바꿔|변경|대신",
    declines=r"감사|고마|고맙|괜찮|됐어|됐습",
    thanks=r"감사(합|해|드)|고마워|고맙습|완벽",
    but=r"하지만|그런데|근데",
    confirm=r"맞나요|맞습니까|맞으신가요|확인해 주",
)

# Of these languages, only the plainest phrases.

DUTCH = Phrases(
    no=r"nee",
    objects=r"\bdat (klopt niet|is (fout|onjuist|niet (waar|juist|correct)))\b|^\W*klopt niet\b",
    declines=r"\b(bedankt|dank|dankje\w*|hoeft niet|dat (is|was) (alles|het)|laat maar)\b",
    thanks=r"(?<!alvast )\b(bedankt|dank (je|u)|dankje(wel)?)\b",
    but=r"\bmaar\b",
)

POLISH = Phrases(
    no=r"nie",
    objects=r"(^\W*|\bto )nieprawda\b|\bmylisz sie\b|\b(zła|błedna) odpowiedz\b|\bto (jest )?bład[.,!]",
    declines=r"\b(dziekuje|dzieki|nie trzeba|to wszystko|nie teraz)\b",
    thanks=r"(?<!z gory )\bdziekuje\b|^\W*dzieki ?([.,!]|$)",
    but=r"\bale\b",
)

TURKISH = Phrases(
    no=r"hayır|hayir",
    objects=r"(^\W*|\bbu |, )(yanlıs|dogru degil) ?([.,!]|$)|\byanılıyorsun|\byanlıs cevap\b",
    declines=r"\b(tesekkur|sag ?ol|gerek yok|bu kadar)",
    thanks=r"(?<!simdiden )\b(tesekkur|sag ?ol(un)?\b)",
    but=r"\b(ama|fakat)\b",
)

INDONESIAN = Phrases(
    no=r"tidak|bukan",
    objects=r"(^\W*|\b(itu|kamu|anda|jawaban\w*) )(salah|tidak benar) ?([.,!]|$)",
    declines=r"\b(terima ?kasih|makasih|tidak (perlu|usah|apa)|itu saja)\b",
    thanks=r"\b(terima ?kasih|makasih)\b(?! sebelumnya)",
    but=r"\b(tapi|tetapi)\b",
)

VIETNAMESE = Phrases(
    no=r"khong phai|khong",
    objects=r"(^\W*|, |\bban (noi )?)(sai roi|khong đung)\b",
    declines=r"\b(cam on|khong (can|sao)|đu roi)\b",
    thanks=r"\bcam on (ban|nhe|nhieu)\b|^cam on ?([.,!]|$)",
    but=r"\bnhung\b",
)

ARABIC = Phrases(
    no=r"لا|كلا",
    objects=r"(^\W*|\bهذا )(خطا|غير صحيح|ليس صحيحا)( ?[.،!]|$)|\bانت مخطي",
    declines=r"شكرا|لا داعي|هذا كل",
    thanks=r"\bشكرا\b(?! مقدما)",
    but=r"لكن",
)

HINDI = Phrases(
    no=r"नहीं",
    objects=r"(^\W*|(यह|ये|जवाब) )(गलत|ग़लत|सही नहीं) है|आप गलत हैं",
    declines=r"धन्यवाद|शुक्रिया|ठीक है|बस",
    thanks=r"धन्यवाद|शुक्रिया",
    but=r"लेकिन|मगर",
)

LANGUAGES = (
    *(ENGLISH, SPANISH, FRENCH, GERMAN, PORTUGUESE, ITALIAN, RUSSIAN, CHINESE, JAPANESE, KOREAN),
    *(DUTCH, POLISH, TURKISH, INDONESIAN, VIETNAMESE, ARABIC, HINDI),
)


# The phrases of answers. These are verbose patterns, in which a space that counts is escaped.

# These begin at the start of a word.
REFUSAL = r"""
(i|we)\b[^,;]{0,20}(n't|\ not|cannot|unable\ to|\ no)\ (\w+\ ){0,3}?
    (know|find|see|recall|remember|sure|certain|aware|answer|say|tell
    |information|info|records?|details|data|idea|memory)\b
| (no|any|enough)\ (\w+\ )?(information|records?|mention)\ (about|on|of|regarding)\b
| nothing\ (\w+\ ){0,3}(about|regarding)\b | (\w+n't|not)\ (mention|specify)
| no\ (lo\ se|se\ (si|cual|donde|cuando|que|nada)|estoy\ segur|(he\ |pude\ |puedo\ )?enc(o|ue)ntr)
| no\ (tengo|dispongo\ de|hay)\ (\w+\ )?(informacion|datos|registro|constancia)
| je\ (ne\ |n')(sais|trouve|connais|dispose|suis\ pas\ sur|ai\ (pas|rien)\ trouve)
| (aucune\ |pas\ d')(information|trace)
| weiss\ (ich\ )?(\w+\ ){0,2}nicht | keine\ (information|angaben|daten)
| nichts?\ (\w+\ ){0,6}(gefunden|finden)\b
| nao\ (sei|encontr|consegui|tenho\ (\w+\ )?(informac|certeza|registro|dados))
| non\ (lo\ so|so\b|trovo|ho\ (trovato|informazioni|dati)|sono\ sicur)
| weet\ (ik\ |het\ )?niet | geen\ (informatie|gegevens)
| не\ (знаю|наш[ел]|уверен|могу\ (наити|сказать)|удалось\ наити) | нет\ (информации|данных|сведении)
| bilmiyorum | bulamad | bilgim\ yok | tidak\ (tahu|menemukan|(punya|memiliki)\ informasi)
| لا\ (اعرف|اعلم|توجد\ معلومات) | لم\ اجد | ليس\ لدي | (पता|जानकारी)\ नहीं
"""
REFUSAL_WITHOUT_SPACES = r"""
不知道|不清楚|不太清楚|不确定|不確定|不了解|找不到|[没沒未]有?(找|查)到
| [没沒]有.{0,30}(信息|資訊|记录|記錄|资料)|[无無]法(回答|找到|确定)
| [分わ]かりません|見つかりません|(情報|記録)[はが](あり|ござい)ません
| 모르겠|모릅니다|찾을\ 수\ 없|찾지\ 못|(정보|기록)[가는이은]\ 없
| ไม่ทราบ|ไม่พบ|ไม่มีข้อมูล
"""

# A yes or a no turns the words of the question into a statement.
YES_OR_NO = r"""
^\W*(yes|yeah|yep|no|nope|si|oui|non|ja|nein|nee|sim|nao|да|нет|evet|hayır|ya|tidak|نعم|لا|हाँ|नहीं|네|예|아니요)\b
| \b(unfortunately|no|not|cannot|never|pas|nicht|keine?n?|nao|non|niet|geen|не|нет|tidak|नहीं)\b | n't\b
| ^\W*(是的|对|對|可以|不|有的|没有|沒有|はい|いいえ|ใช่|ไม่)
"""
