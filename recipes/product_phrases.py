"""Short opinions on laptops, cameras and phones, for a program to join into mixed sentences.

The phrases are model-written, and so are their labels. A line is `category: subjects: praise:
complaints`, and a model uses the lines whose categories it has.
"""

from collections.abc import Container
from itertools import product

from absa_demo.schema import NEGATIVE, POSITIVE, Example

_ENGLISH = """
DISPLAY#QUALITY: the screen is|the display is|its screen looks: crisp|bright|stunning|vivid|superb: dim|grainy|blurry|washed out|dreadful
DISPLAY#GENERAL: the screen is|the display is: nice|great|wonderful|amazing: bad|awful|disappointing|poor
BATTERY#OPERATION_PERFORMANCE: the battery is|battery life is|the battery life was: great|superb|long|amazing|impressive: poor|short|dreadful|bad|pathetic|weak
KEYBOARD#GENERAL: the keyboard is|its keyboard is: great|nice|wonderful|amazing: bad|poor|dreadful|disappointing
KEYBOARD#USABILITY: the keyboard is|the keys are: comfortable|easy to type on: cramped|awkward|hard to type on
MOUSE#OPERATION_PERFORMANCE: the trackpad is|the touchpad is|the mouse is: smooth|responsive|great|precise: jumpy|unresponsive|bad|erratic|poor
MULTIMEDIA_DEVICES#QUALITY: the speakers are|the sound is|the webcam is: great|clear|superb|amazing: tinny|weak|poor|bad|muffled
SUPPORT#QUALITY: customer support was|tech support is|customer service was: helpful|great|quick|superb: unhelpful|rude|bad|dreadful|slow
LAPTOP#PRICE: the price is|the price was: great|low|fair|unbeatable: steep|too high|ridiculous|bad
LAPTOP#OPERATION_PERFORMANCE: it is|it runs|performance is: fast|speedy|snappy: slow|sluggish|laggy
LAPTOP#DESIGN_FEATURES: the design is|it looks: sleek|stylish|elegant: ugly|clunky|bulky
OS#GENERAL: the operating system is|windows 8 is: great|nice|wonderful: bad|dreadful|annoying
SHIPPING#QUALITY: shipping was|delivery was: fast|quick|prompt: slow|late|delayed
"""
_CHINESE = """
DISPLAY#QUALITY: 屏幕|显示屏|屏幕显示: 很细腻|色彩鲜艳|非常棒|真不错|很亮: 太暗|有颗粒感|不清楚|很糟糕|比较差
BATTERY#OPERATION_PERFORMANCE: 电池|续航|待机时间|电池续航: 很给力|很持久|非常棒|真不错|很强: 不给力|不行|很糟糕|比较差|太弱|很短
MULTIMEDIA_DEVICES#OPERATION_PERFORMANCE: 拍照|照相|拍照效果: 很给力|非常棒|真不错|很出色: 不行|很糟糕|比较差|不理想
MULTIMEDIA_DEVICES#QUALITY: 音质|外放|扬声器: 非常棒|真不错|很出色: 有杂音|不行|很糟糕|比较差
PHONE#PRICE: 价格|价钱|售价: 很实惠|很划算|不贵|很合理: 偏高|有点贵|不便宜|不划算
PHONE#DESIGN_FEATURES: 外观|外形|造型: 很时尚|很大气|真不错|很精致: 很丑|太土|不好看|很糟糕
PHONE#OPERATION_PERFORMANCE: 运行|反应|运行速度: 很流畅|飞快|很迅速: 很卡|迟钝|有点慢|不流畅
PHONE#CONNECTIVITY: 信号|网络信号: 很稳定|很强|真不错: 不稳定|太弱|比较差|不行
CAMERA#PRICE: 价格|价钱|售价: 很实惠|很划算|不贵|很合理: 偏高|有点贵|不便宜|不划算
CAMERA#DESIGN_FEATURES: 外观|外形|造型: 很时尚|很大气|真不错|很精致: 很丑|太土|不好看|很糟糕
PHOTO#QUALITY: 画质|成像|照片: 很细腻|非常棒|真不错|很锐利: 噪点多|不清楚|很糟糕|比较差|不行
FOCUS#OPERATION_PERFORMANCE: 对焦|自动对焦|对焦速度: 很迅速|很准|真不错|飞快: 迟钝|不准|有点慢|不行|比较差
LENS#QUALITY: 镜头|镜头素质: 非常棒|真不错|很出色: 不行|很糟糕|比较差
"""
# Praise and complaints that suit any subject. Each adverb goes with each adjective.
_ANY_ENGLISH = (
    "{}|very {}|really {}|just {}|pretty {}",
    "good|great|nice|superb|amazing|wonderful|perfect|brilliant|outstanding|impressive|lovely|solid|fine|incredible|terrific|fabulous|flawless",
    "bad|poor|dreadful|lousy|disappointing|crappy|mediocre|worthless|annoying|frustrating|horrendous|weak|atrocious|unusable|junk|pathetic|defective",
)
_ANY_CHINESE = (
    "很{}|非常{}|比较{}|太{}了|特别{}|真{}|挺{}的",
    "好|棒|出色|优秀|给力|完美|赞|强|满意|不错",
    "差|烂|糟糕|垃圾|差劲|失望|弱|糟|坑|不好",
)
_ANY_CHINESE_PRICE = ("很{}|非常{}|比较{}|太{}了|特别{}", "便宜|低|实惠|划算", "贵|高|离谱")


def phrases(language: str, aspects: Container[str]) -> list[Example]:
    """Return clauses of each subject and opinion, some of them several times."""
    lines, space = (_ENGLISH, " ") if language == "en" else (_CHINESE, "")
    made = []
    for line in lines.strip().splitlines():
        aspect, subjects, *opinions = line.split(": ")
        is_price = aspect.endswith("PRICE")
        adverbs, *general = (
            _ANY_ENGLISH if language == "en" else _ANY_CHINESE_PRICE if is_price else _ANY_CHINESE
        )
        for polarity, own, adjectives in zip((POSITIVE, NEGATIVE), opinions, general, strict=True):
            forms = [a.format(b) for a, b in product(adverbs.split("|"), adjectives.split("|"))]
            # Repeated, so that the general opinions do not drown a subject's own.
            pairs = product(subjects.split("|"), own.split("|") * 8 + forms)
            made += [Example("phrase", space.join(pair), {aspect: polarity}) for pair in pairs]
    return [example for example in made if all(name in aspects for name in example.labels or ())]
