"""The few words of each language that decide whether two statements agree.

Each line gives a role or a meaning, then its words. An underscore joins a phrase. A line in capitals is
grammar, and its words are not content:

    SKIP  says nothing             NOT   negates                  NOW   marks a change or a correction
    BE    "is"                     SELF  the speaker              ONCE  puts the statement in the past
    AT    a place or time follows  THEY  someone named before     ALSO  adds to what is known
    AS    a role follows           AND   starts another clause    OVER  "instead of"
    OF    "Ana's"                  MAY   holds only at times

A line in lower case lists words of one meaning. A line that starts with "+" lists the members of a class,
which differ from each other. A word that no line lists is compared by its stem.
"""

ENGLISH = """
SKIP a an the of for with by about that this these those there here do does has have having got get gets
MAY will would can could should shall must might sometimes if or some
SKIP be been being so very really just quite lot lots
SKIP any oh well yes yeah ok okay please sorry always usually still currently which who what where
SKIP when how as_well_as o_clock ll ve d m re every each all per thing things kind huge
SKIP only even pretty mostly often normally generally typically definitely absolutely totally truly
SKIP dr mr mrs ms a_bit both such then than though hi hello hey thanks spare_time free_time in_general
BE is are am
AT in at on to into
AS as
OF s
NOT not no never none nobody nothing neither nor without cannot no_longer no_more stopped quit gave_up
SELF i me my mine myself user we our us you your
THEY he she they it his her their its him them
NOW now actually nowadays anymore any_more these_days correction changed switched new from_now_on in_fact
NOW again back became become rescheduled postponed raised increased reduced lowered has_been instead
ONCE was were had did used_to formerly previously former until ago last_year grew_up
ALSO also too as_well another additionally
AND and but because although while
OVER instead_of rather_than
live live lived lives living reside resides residing resident based located home_is settled
move move moves moved moving relocated relocate
work work worked works working employed job joined career profession
go go goes going send sends sent ship ships shipped deliver delivers delivered routed dispatched
like like likes liked love loves loved loving enjoy enjoys enjoying adore adores fond fan hobby hobbies
dislike dislike dislikes hate hates detest detests
favourite favourite favorite fav fave preferred prefer prefers
name name named called renamed
due due deadline
born born birthday
marry married marry
cost cost costs price priced fee
start start starts begin begins
close close closes closing shut shuts
buy buy buys bought purchase purchased
child child children kid kids
mother mother mom mum
father father dad
phone phone telephone phone_number
colour colour color
allow allow allows allowed permitted
from from
near near
want want wants wish wishes hope hopes
afraid afraid scared fear fears
rarely rarely seldom hardly
+kin sister brother wife husband son daughter friend partner boss manager colleague neighbour neighbor cousin
+kin aunt uncle grandmother grandfather parents girlfriend boyfriend roommate niece nephew
+day monday tuesday wednesday thursday friday saturday sunday weekend weekday
+month january february march april may june july august september october november december
+season spring summer autumn winter
+hour amclock pmclock morning afternoon evening night noon midnight
+rate hourly daily weekly monthly quarterly yearly
+side north south east west northeast northwest southeast southwest left right
+shade red green blue yellow black white grey gray orange purple pink brown silver
+order before after above below over under more less off first second third last next
+country portugal spain france germany italy england britain uk ireland scotland netherlands belgium austria
+country switzerland poland sweden norway denmark finland greece turkey russia ukraine china japan korea india
+country australia canada usa america mexico brazil argentina egypt nigeria kenya europe asia africa
north northern
south southern
east eastern
west western
1 one
2 two
3 three
4 four
5 five
6 six
7 seven
8 eight
9 nine
10 ten
11 eleven
12 twelve
15 fifteen
20 twenty
30 thirty
40 forty
50 fifty
60 sixty
100 hundred
"""

# Read as "not" and the other word, so that "is closed" denies "is open".
ENGLISH_OPPOSITES = {
    "closed": "open",
    "banned": "allowed",
    "forbidden": "allowed",
    "prohibited": "allowed",
    "disabled": "enabled",
    "unavailable": "available",
    "optional": "required",
}

SPANISH = """
SKIP el la los las un una unos unas de del por para con que se lo le les muy ha han hay tiene tengo ya
BE es son está están soy estoy
AT en a al
AS como
NOT no nunca jamás ni sin ya_no
SELF yo mi mis me usuario
THEY él ella ellos su sus
NOW ahora en_realidad actualmente
ONCE era fue antes vivía vivió trabajaba
ALSO también además
AND y pero
OVER en_vez_de en_lugar_de
live vive vivo viven reside
move mudó mudé mudado
work trabaja trabajo trabajan
go va van envía envían mandan
like gusta gustan encanta encantan
favourite favorito favorita
from desde
+kin hermana hermano madre padre esposa esposo hijo hija amigo amiga jefe
+day lunes martes miércoles jueves viernes sábado domingo
+side norte sur este oeste
"""

PORTUGUESE = """
SKIP o a os as um uma de do da dos das por com que se muito tem tenho
BE é são está estão sou estou
AT em no na nos nas ao à às para
AS como
NOT não nunca nem sem já_não
SELF eu meu minha me usuário utilizador
THEY ele ela eles seu sua
NOW agora na_verdade atualmente
ONCE era foi antes morava morou trabalhava
ALSO também
AND e mas
OVER em_vez_de
live mora moro moram vive vivo reside
move mudou mudei
work trabalha trabalho
go vai vão enviado enviada enviados enviadas
like gosta gosto adora adoro
favourite favorito favorita
from desde
+kin irmã irmão mãe pai esposa marido filho filha amigo amiga chefe
+day segunda terça quarta quinta sexta sábado domingo
+side norte sul leste oeste
"""

FRENCH = """
SKIP le la les l un une des de du d par pour avec que qu se s ne n très a ont ai c ce
BE est sont suis
AT à au aux en dans chez sur
AS comme
NOT pas jamais aucun aucune sans plus
SELF je j mon ma mes utilisateur
THEY il elle ils elles son sa ses
NOW maintenant désormais en_fait
ONCE était avant habitait travaillait
ALSO aussi également
AND et mais
OVER au_lieu_de
live habite habitent vit vis réside
move déménagé
work travaille travaillent
go va vont envoyé envoyés envoyée envoyées expédiés
like aime aiment adore
favourite préféré préférée
from depuis
+kin sœur frère mère père femme mari fils fille ami amie chef
+day lundi mardi mercredi jeudi vendredi samedi dimanche
+side nord sud ouest
"""

GERMAN = """
SKIP der die das den dem des ein eine einen einem einer mit für dass sich sehr hat habe haben wird werden von
BE ist sind bin
AT in im an am ans ins zu zum zur nach bei um auf
AS als
NOT nicht kein keine keinen nie niemals ohne nicht_mehr
SELF ich mein meine meinen nutzer benutzer wir
THEY er sie es sein seine ihr ihre
NOW jetzt nun inzwischen eigentlich mehr
ONCE war waren früher wohnte arbeitete
ALSO auch außerdem
AND und aber sondern
OVER statt anstatt
live wohnt wohne wohnen lebt lebe
move gezogen umgezogen
work arbeitet arbeite arbeiten
go geht gehen geschickt gesendet geliefert
like mag mögen liebt liebe gern gerne
from aus vom
+kin schwester bruder mutter vater frau mann sohn tochter freund freundin chef
+day montag dienstag mittwoch donnerstag freitag samstag sonntag
+side norden süden osten westen
"""

ITALIAN = """
SKIP il lo la i gli le l un una uno di del della per con che si molto ha hanno ho vengono viene
BE è sono
AT a al alla alle in nel nella
AS come
NOT non mai senza
SELF io mio mia mi utente
THEY lui lei suo sua
NOW ora adesso più in_realtà
ONCE era prima viveva abitava
ALSO anche
AND e ma
OVER invece_di
live vive vivo abita abito
move trasferito trasferita
work lavora lavoro
go va vanno inviati spediti
like piace piacciono ama
favourite preferito preferita
from da dal
+kin sorella fratello madre padre moglie marito figlio figlia amico amica
+day lunedì martedì mercoledì giovedì venerdì sabato domenica
+side nord sud est ovest
"""

DUTCH = """
SKIP de het een van met voor dat heeft heb wordt worden zich erg
BE is zijn ben
AT in op naar bij om aan
AS als
NOT niet geen nooit zonder
SELF ik mijn gebruiker
THEY hij zij ze haar
NOW nu tegenwoordig eigenlijk meer
ONCE was vroeger woonde
ALSO ook
AND en maar
live woont woon wonen
move verhuisd
work werkt werk
go gaat gaan gestuurd verzonden
from uit
+kin zus broer moeder vader vrouw man zoon dochter vriend vriendin
+day maandag dinsdag woensdag donderdag vrijdag zaterdag zondag
"""

RUSSIAN = """
SKIP с со у о для по что очень же есть
BE это
AT в во на к
NOT не нет никогда без больше_не
SELF я мой моя меня мне пользователь
THEY он она они его её их
NOW теперь сейчас на_самом_деле
ONCE был была были раньше жил жила
ALSO тоже также ещё
AND и но а
OVER вместо
live живёт живет живу живут проживает
move переехал переехала
work работает работаю
go идут идёт отправляются отправляют доставляются
like любит люблю нравится
from из от
+kin сестра брат мать мама отец папа жена муж сын дочь друг подруга
+day понедельник вторник среду четверг пятницу субботу воскресенье
"""

CHINESE = """
OF 的
SKIP 了 被 把 会 很 都 个 吗 呢 吧 啊 着 边 部 有 一个 非常 已经 每天 每 将 要 请 哪里 什么 谁 点 钟 号码
SKIP 一名 一位 一辆 一家 一种 真的 从来 今年
BE 是 为
AT 在 到 于 往 去
NOT 不 没 没有 未 别 无 不再 从不 戒
SELF 我 我们 用户 你
THEY 他 她 它 他们
NOW 现在 其实 目前 改为 改成 改到 改 换成 换 不对 错了 实际上 新
ONCE 以前 曾经 过去 之前 去年 原来 过
ALSO 也 还 另外
AND 和 但 但是 而
OVER 而不是
live 住 居住 定居 位于
move 搬 搬家
work 工作 上班 任职 就职
go 送 发 寄 运 发送 运送 配送
like 喜欢 爱 喜爱
dislike 讨厌
want 想 想要 希望
afraid 怕 害怕
rarely 很少
favourite 最喜欢 最爱
name 叫 名字
born 生日 出生
cost 价格 售价
close 关门 打烊
from 从
+kin 姐姐 妹妹 哥哥 弟弟 妈妈 爸爸 母亲 父亲 妻子 丈夫 儿子 女儿 朋友 同事 老板 经理
+day 周一 周二 周三 周四 周五 周六 周日 周末 星期一 星期二 星期三 星期四 星期五 星期六 星期天 星期日
+hour 上午 下午 晚上 早上 中午
+side 北 南 东 西 左 右
+shade 红色 绿色 蓝色 黄色 黑色 白色 灰色
+country 中国 日本 美国 英国 法国 德国
"""

JAPANESE = """
OF の
SKIP を が も と や さん 様 ます います いる ている ています
SKIP んでいます んでいる します する した しました ました
SKIP られます られる れます れる されます ります きます みます べます お ご
SKIP どこ 何 誰 か ね よ とても 毎日 番号 側
BE は です だ である
AT に で へ
AS として
NOT ない ません いません いない ありません ではない ではありません じゃない
NOT なかった んでいません りません みません べません
SELF 私 僕 わたし ユーザー
THEY 彼 彼女
NOW 今 現在 実は もう 変更 変わりました になりました いいえ いえ 違います 新しい
ONCE 以前 昔 去年 でした ていました んでいました
ALSO また
AND そして しかし
OVER ではなく じゃなくて
live 住 在住 住まい 暮らし
move 引っ越し 引越し 転居
work 働 働い 勤め 勤務 転職
go 送 届 届き 届け 配送 発送 行き
like 好き 大好き
dislike 嫌い
favourite 一番好き お気に入り
name 名前
born 誕生日 生まれ
cost 値段 価格 料金
from から
+kin 姉 妹 兄 弟 母 父 妻 夫 息子 娘 友達 友人 同僚 上司
+day 月曜日 火曜日 水曜日 木曜日 金曜日 土曜日 日曜日 週末
+hour 午前 午後 朝 夜
+side 北 南 東 西 左 右
+shade 赤 緑 青 黄色 黒 白
+country 日本 中国 アメリカ フランス ドイツ
"""

# Of languages without a table, so that a denial is not taken for a rewording there.
OTHER_NEGATIONS = """
NOT nie ne není nije inte ikke ej ei değil yok nem nincs tidak bukan không hindi
NOT δεν ні לא אין لا ليس لم لن نیست
NOT नहीं না 안 못 않는다 않습니다 않아요 아니다 아닙니다 없다 없습니다 ไม่
"""

SPACED = (ENGLISH, SPANISH, PORTUGUESE, FRENCH, GERMAN, ITALIAN, DUTCH, RUSSIAN)
