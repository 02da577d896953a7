"""Words that say little or deny, in the most widely used languages.

They sharpen the reading of answers. In other languages, it goes by the length and rarity of words.
"""

# Left in, these make any two English questions look alike. Other languages lose nothing by the list.
# Stored fingerprints depend on it, so it cannot change.
FILLER = frozenset(
    """a about am an and any are as at be been but by can could d did do does for from had has have he
    her him his how i if in is it its ll m me my of on or our please re s she should so that the their
    them there these they this to us ve was we were what when where which who why will with would you
    your""".split()  # noqa: SIM905
)

COMMON_WORDS = """
a about after all also am an and any anything are as at be because been before being but by can could d did
do does doing don doesn else for from get got had has have having he hello help her here hers hi him his how
i if im in into is isn it its just know let like ll m many may me might more much must my need no not now of
oh ok okay on one only or other our out please re really s she should so some something sorry such sure t
tell than thank thanks that the their them then there these they this those to too up us ve very want was we
well were what when where which while who why will with would yeah yes you your yours

al algo como con cual cuando del donde el ella ellos en es esa ese eso esta estan este esto hay la las le lo
los mas mi mis muy nos para pero por puede puedo que quien se si sin sobre su sus te tiene tienes tu tus un
una uno usted y ya

au aux avec avez ce ces cette dans de des du elle est et etes il ils je les leur mais mes mon ne nous ou oui
par pas peut plus pour quand quel quelle qui sa ses sont suis sur une vos votre vous

aber als auch auf aus bei bin bis das dass dein deine dem den der die ein eine einem einen einer für habe
haben hast ich ihr ihre ihnen ist ja kann können mein meine mich mir mit nach nein nicht noch oder sich sie
sind und von wann welche wenn wer werden wie wir wird wo zu zum zur dann diese hat immer sehr sein seine

ao da dos ele ela em essa esse isso mais meu minha na não nas os pela pelo pode qual quando seu sua são sim
tem um uma você

alla anche che chi ci della delle degli di gli ha hai ho nel nella non per più può sono sua suo tua tuo

aan bij dat een heb heeft het hij ik jij maar mijn naar niet ook op te uw van voor wat zijn

а бы был была было в вам вас ваш ваша вы где да для до его ее если есть же за и из или их к как когда ли мне
мой моя можно мы на не нет но о он она они от по при с так то ты у уже что это я

ale bardzo być czy dla jak jest jestem jesteś która które który może nie oraz się są też tylko

bạn các có của đã đang được không là một này những rất tôi và với

acaba ama bir bu da daha değil evet hayır için ile mı mu ne nasıl var ve veya

ada adalah akan anda apa atau dan dari dengan ini itu ke saya tidak untuk yang

في من على إلى عن أن إن هل ما لا نعم هذا هذه التي الذي مع هو هي أنا أنت كان

है हैं का की के को में से पर और यह वह क्या आप मैं नहीं हाँ था थी एक लिए आपका आपकी आपके मेरा मेरी
"""

NEGATIONS = """
no not never nor neither nothing without dont doesnt didnt cant nunca jamás ni sin ne n pas jamais sans nicht
kein keine keinen nie ohne não nem sem non mai senza niet geen nooit не нет ни без không değil tidak bukan
لا ليس لم नहीं 不 没 沒 未 无 無 非 别 別
"""

# These function words make another claim of the same content: "want to be a nurse", "sent from Porto".
TURNING = "after before from had he her his if may might other she want was were will would"

# Chinese function words, Japanese hiragana, and Korean particles and endings.
COMMON_CHARACTERS = frozenset(
    "的了是我你您他她它们們在有不没沒这這那个個吗嗎呢吧啊呀哦嗯哈么麼什和与與也都就还還很一要会會能可以对對请請说說知道"
    "은는이가을를에의도요다습니까입합있없하한해서로와과저제나네세어"
) | frozenset(map(chr, range(0x3041, 0x3097)))
